"""How people send the base somewhere, and say how it is to go."""

RULES = """
itself: yourself | the robot/base
go: (<go_verb> [<itself>] | drive/navigate/steer it | (lead | show me/us) the way) [<particles>]
    (set/send a/the [nav/navigation] goal) [<particles>] @-0.2
    (make/find/work/wend your way | take/make/have a/the [quick] trip/run/drive/ride/stroll/walk
        /detour | take/bring/send <itself> | send it | set off/out
        | keep going/driving | off/away you go/pop/trot/scoot | get a move on | get going
        | let us have you | take the shortest/quickest/fastest/direct route/way/path
        | take the long way [round/around] | find/take/plan a/another way/route/path) [<particles>]
    (do a [quick] run/trip | start/begin driving/moving/heading/going/rolling) [<particles>]
    (set/plot a course | make [a beeline] | aim | set sail | go/come and <go_verb>) [<particles>]
go_verb:
    go/drive/head/move/navigate/travel/proceed/come/return/get/run/roll/scoot/zip/zoom/hurry/rush
        /dash/pop/nip/hop/wander/walk/trundle/cruise/mosey/scurry/slide/scuttle/shuffle/swing
        /relocate/continue/advance/retreat/race/ride/journey/venture/motor/wheel/steer/cross/step
        /pull/hustle/stroll/amble/saunter/toddle/bolt/sprint/trek/march/shoot/cut/report/waddle
        /whizz/glide/drift/potter/went/came/drove/headed
    carry on | [a] round trip
particles: <particle> [<particles>]
particle:
    over/on/up/down/out/off/back/straight/right/along/across/through/round/in/first/next/now/also
        @0.05
    all the way | from here | (from | out of) [<the>] <_=name> @0.1
stand:
    [go/come [and]] (position/station/plant/stop/stay/wait/park/stand/sit/rest/idle/settle/be/pause
        /end/finish/wind/start/begin/call | meet/join/find/see me/us | hang out/around/about | pull
        | keep me/us company | have/take a rest/break) [<itself>] [off/in/up] [for me/us]
    park it
visit:
    [go/come [and]] (visit/approach/reach/enter/find/check/inspect/see/hit/try/do/tour
        | check/look [in] on | check out | have/take a look/peek at/in | swing/drop/pop/stop/pass/go
        /come/call/drive by/past/through/via | make/add/include [in] a [quick] stop at | take in)
    (do/make/take | go on/for) a/the [little/quick] tour/lap/loop/circuit/round/rounds
        [for our guests] [of]
    <_=count> stops [this time | today] | (start/begin/finish/end) [off/up] with | add/include | go
to: in the direction of
    to/into/toward/towards/onto/for/unto | in/on to | as far as | closer/nearer to
    until/till you (reach/hit | get/come to | are in/at | arrive at)
at:
    at/in/by/near/beside/outside/inside/on/alongside | next/close/near to | in front of
    over by/at/in
the: the/my/your/our/its/a | that ~

place:
    [<the>] [good old] <name> [area/room/spot/place/zone/location/waypoint/bit/part]
        [on the/your map]
    <the> [~ <_=phrase>] <oops> <place> @2.5
    <the> (where/whatsit/thing/room/place [<_=any>] , | <_=unknown_name> ,) <the> <name> @-1
    <the> <unknown_name>
    the (middle/centre/center/front/end/side/edge/entrance/doorway/corner) of <place>
    where <place> is | the/a room/place/spot/location/waypoint called/named <place> @-0.3
place -> either: <first=named> or [to] <second=named>
place -> located: <inner=named> in/by <outer=named> @1
named: [<the>] <name> | <the> <unknown_name>
target: <place> | <point> [on the map] | <posed> | <pointed>
posed -> extended: <point> (facing/heading | with a heading/yaw of | yaw) <yaw=angle>
pointed -> Deictic("there"): there | that/the same place/room
pointed -> Deictic("here"): here | me/us | where i am | my side
pointed -> Deictic("charger"): where you charge/recharge
pointed -> Deictic("back"):
    ([the place/spot/room] where/wherever | the place/spot/room [that]) you ([last] were/came
        /started/began [from/out/off/at/in] | set off [from]) [before/earlier
        | before this/that [one]] @-0.3
    the/your (previous/last/original/starting/start) place/spot/position/location/point/room/stop
        [you were/visited/stopped/went [at/in/to]] | the start/beginning | the way you came @-0.3
goal: (<to> | <at>) (<target> | <unknown_name>) | [over] <pointed> | <name> @0.3
stops:
    [both | all [<_=count>] [of [them/these]] | <_=count> stops/places/rooms [for you]
        [in this/that order]] <target> [<more_stops>]
route: <goal> [<more_stops>]
more_stops:
    [first] (, | and/then/plus | [and] than | as well as) [<lead>] [<particles>] [<to> | <at>]
        <target> [<more_stops>] @0.05
    ~ <name> [<more_stops>] @1.5
    [<lead>] in (that/this | the same) order | in turn | one after (another | the other)

order -> Go:
    [<limits+=limits>] <go> [<limits+=limits>] [<particles>] <stops+=route> [<limits+=limits>]
    [<limits+=limits>] (<visit> | <stand> <at>) [<limits+=limits>] <stops+=stops>
        [<limits+=limits>] @0.1
    <stand> <at> <stops+=unknown_name> | <visit> <stops+=unknown_name> @0.5
    (<limits+=creep> | <carry> [<cargo>]) [<particles>] [<limits+=limits>] <stops+=route>
        [<limits+=limits>] @0.3
    <goal_is> <stops+=stops> [<limits+=limits>]
    <stops+=stops> (is (where (i/we want/need you [to be/go] | you (should | need to) be/go)
        | the/your [next/first] stop/destination/goal) | you/we go | it is | will/would do
        [fine/nicely])
    [<particles>] <to> <stops+=stops> (with you | you/we go) | pay <stops+=stops> a visit
    do/run/start/drive <stops+=place> [<limits+=limits>] @0.2
    <limits+=avoiding> [and] [to get/go] [<particles>] <stops+=route> [<limits+=limits>] @0.3
    <go> <limits+=limits> @0.5
    <go> [<to> [<the>] | over there | somewhere] [<_=vague>] | off you go @2
order -> via:
    <go> [<limits+=limits>] <stops+=route> [<limits+=limits>] [but] <by_way_of> <vias+=stops>
        [<limits+=limits>] @-0.1
    <go> [<limits+=limits>] <by_way_of> <vias+=stops> [<particles>] <stops+=route>
        [<limits+=limits>]
order -> Go((Deictic("back"),)):
    (go/come/head/drive/get/move/travel/navigate/run/roll | take me) [on/right/straight] back
        [again | the way you came] [<limits+=limits>] @-0.2
    return [<limits+=limits>] | back (again | you go) | retrace your steps/route/path | backtrack
    back @1
order -> Go((Deictic("here"),)): [come [and]] (find/join/meet/get) me/us [here] [<limits+=limits>]
order -> Go((Deictic("charger"),)):
    [go [and/to] | get] (charge/recharge/charged/dock) [up] [<itself> | the/your battery/batteries]
        [up] [<limits+=limits>] @0.2
    [go [and]] (plug [yourself] in | put yourself on charge | get some power/juice/charge
        | top up [the/your battery]) [<limits+=limits>]
order -> Skip: leave <places+=skipped> @0.6
    (skip/forget/drop/omit/ignore/miss | leave/miss out | forget about) ~ <places+=skipped> @-0.1
reply -> Answer: i/we am/are [over] <at> <value=place> @-0.5
adjunct -> Correct(Flip()): <oops> [the] other way/direction @0.2
order -> Say(): call it a day/night | leave/exit <_=place> | undock | get out (of the/my way
        | from under my feet | of <_=place>) @0.5
    (tell me | let me know | report back) [when/once you (are there/done | get there | arrive)] @0.5
    (wait/stop/stay/park) | (do not | without | no) stop/stopping/stops [on the way] @1
order: <go> <passing> [and] <onward>
onward -> Go: [<particles>] <stops+=route> [<limits+=limits>]
passing -> Caution:
    (down/along/through/across) the hall/hallway/corridor/doorway/door/wall/room/house/flat @2.7
    round/around the <phrase> @2.7
closer: and drive/follow it @0.3
opener: odometry/calibration/distance/heading/quick/next/final check/test/trial ,
vague: you know | that place <any>
carry: take/bring/deliver/carry/lead/guide/escort/show/send/transport/follow/run/ferry/drop/get/walk
cargo: this/these/that/those/it/them/me/us | this/these/those <phrase> @0.5
creep -> Speed(slow=True): creep/crawl/sneak/tiptoe/ease [your way | yourself]
    inch/edge [your way | yourself] @0.5
wanted:
    i/we/they [am going to | will/do/still/also] (need/want | would like/love/prefer | could use
        | could do with) (you | the robot) [to be]
    (can/could/may i/we | let us) have/get you | you are needed/wanted/required/expected
    your presence is needed/requested/required
goal_is:
    [the/your] [next/first/last/final/new] (stop/destination/goal/target/waypoint/job/port)
        [of call] [coordinates/position] [is/are | will be]
    set the/your goal/destination/target to/as
by_way_of:
    via/through/thru/past | by way of | (going/passing/stopping/calling) [off/in] via/through/at/by
bare_order -> Go(bare=True):
    [<limits+=limits>] [<particles>] [<to> | <at>] <stops+=stops> [<limits+=limits>] @0.3
    <stops+=unknown_name> @0.5
wish -> Perhaps: <wishing> <go=trip> @1.5
wishing: i/we (want/need/have/ought | would like) to | we should/must/will
wish -> Perhaps: <go=mused> (would/might be good/nice/best/fine) @1.5
mused -> Go: <stops+=stops>
aside -> Locate: i/we (am/are | will be) [all/over/waiting/here/sitting/standing] <at> <place>
aside -> Say(): i said <_=place> @1

# The order of the stops, and their exceptions.
trip -> Go:
    [you] [<go> | have (been/gone/got)] [<limits+=limits>] <stops+=route> [<limits+=limits>] @0.1
    [you] [<visit> | <stand> <at> | have visited/reached/checked/done] <stops+=stops>
        [<limits+=limits>]
    <stops+=stops> is/are done
    you charge/recharge/dock <stops+=to_charge> | charge/recharge/dock <stops+=to_charge>
to_charge -> Deictic("charger"): [up]
order -> in_turn:
    (before | prior to | on [the/your] way [over/back] <to> | en route to) <then+=trip> [<request>]
        <first+=plain> @-0.3
    (after/once/when | as soon as) <first+=trip> [then] [<request>] <then+=plain> @0.1
    <do_not> <then+=plain> until/till/before <first+=trip> @-0.3
    <first+=plain> (before | on [the/your] way [over/back] <to> | en route to | ahead of)
        <then+=trip>
    <then+=plain> [but] ([only] after/once/when | not before/until) <first+=trip>
plain: <trip> | <summons> | <nudge> | <limit>
order -> Reorder("first"):
    <go=one_stop> ([comes/is/goes] first [thing] | first of all | beforehand | before that/anything
        [else] | to start/begin with) @-0.3
    (start/begin) [off] with/at/in/from <go=trip> @-0.1
adjunct -> Reorder("first"):
    but first <go=trip> | before (that | you do [that] | you go ,) <go=trip> @-0.5
    (starting/beginning) with/at/in <go=trip> @-0.5
order -> Reorder("last"):
    [leave/save/keep/put] <go=one_stop> [till/until/for/to] (last | [at] the end) @-0.3
    (end/finish) [off/up] with/at/in <go=trip> @-0.1
adjunct -> Reorder("last"): (ending/finishing) [up] with/at/in <go=trip> @-0.5
order -> Reorder("on the way"):
    <go=one_stop> (<on_the_way> | before it) | <on_the_way> <go=trip> @-0.3
adjunct -> Reorder("on the way"):
    [go/come/drive/pass] <by_way_of> <go=mused> [<on_the_way> | first] @-0.2
    (with a [quick] stop | making a stop) at/in <go=mused> [<on_the_way>] | <go=trip> in between
on_the_way: on/along the/your way [there/over] | en route | as you go/pass/do [so]
adjunct -> Reorder("reversed"): <backwards> @-0.5
order -> Reorder("reversed"):
    [do it/that/them] <backwards> | reverse/swap the order | swap them/those
backwards: in [the] reverse/opposite order | [the] other way round/around | the opposite way round
aside -> Skip: <places+=skip>
frame -> Skip: (instead of | rather than) [<go> to | <visit>] <places+=skipped> @-0.2
adjunct -> Skip: <places+=skip>
    (instead of | rather than | [all] except [for] | all [of them/those/these] (but/except [for]
        | apart from) | apart from | other than | minus/bar/without/excluding
        | with the exception of) [<to>] <places+=skipped>
skip:
    (skip/forget/drop/omit/cancel/scratch/scrap/ignore/miss/lose/remove/ditch/scrub/delete/strike
        | leave/miss/cross out/off | forget about | never mind | do not (bother/worry) with/about
        | no need for | instead of) ~ <skipped> [stop] [after all | today | this time] @-0.2
    leave/miss/cut/take/cross <skipped> out/off [of it | the list] | not [<to>] <skipped>
    <skipped> (can wait | is/are not needed | you can skip) | without stopping at/in <skipped>
    <do_not> (<go> to | visit/check/do/include | <stand> at/in) <skipped> [yet] @-0.1
    <do_not> <go_verb> [back] <pointed>
skipped: <nth_stop> @-0.5
    <target> [[, <target> [, <target>]] and/or/nor [<to>] <skipped>]

# Limits.
limits: <limit> [[and/but] <limits>]
limit: <speed> | <avoiding> | <cannot> | <caution>
adjunct:
    [and/but] [do it/that/so | go/drive] <limit> [<on_the_way> | the whole way/time | all the way]
aside: [do it/that/so] <limit> [<on_the_way> | the whole way/time | from now on] @0.2
bare_order: <limits> @-0.3
speed -> Speed(slow=True):
    [nice and | very/extra/super/real/more/dead | a bit/little]
        (slow/slowly/slower/gently/gentle/carefully/careful/cautiously/quietly/softly/gingerly
        /steady/steadily) [and steady/careful/carefully | down] @-0.1
    (be/go | keep/take/make it/things) [nice and | very/extra] slow/slower/careful/gentle/easy
        /steady/slowly/gently/carefully [with it]
    nice and easy | easy does it | take your time | take care
    as slow/slowly as (you can | possible)
    [at/in/on/with/use/using] [a/the/your] [very] (low/lower/reduced/minimum/walking/snails
        /crawling/leisurely/gentle/slow/slowest/lowest) speed/pace/mode/setting/gear
    at a crawl | with care/caution
    (keep/keeping/bring the/your speed (down/low)) | (watch/mind/reduce/lower) the/your speed
    ease off
    (<do_not> [go/drive/be/move] | without | [there is] no) [too/so/very]
        fast/quickly/quick/rush/hurry/speed/race [it]
    [that is | you are [going]] too fast
speed -> Speed():
    quickly/quick/fast/faster/briskly | as fast/quick/quickly/soon as (you can/like | possible) @0.1
    (make it | be) quick/snappy
    [at] [your/the] full/top/normal/max/maximum/usual/regular speed/pace
    hurry [up] | step on it | chop chop | on the double | <do_not> [go/be/drive] slow/slowly/careful
speed -> Speed:
    [at/doing/going/travelling/driving] [a [steady/gentle/slow/constant] | a speed/pace of]
        <amount=velocity>
    (at | [at] [a] speed [of/to] | (set/drop/reduce/lower the/your speed | slow [it] down) to)
        <amount=rate> @0.2
    (keep/hold/keeping/holding (it/things | the/your speed/pace) | stick/keep/sticking/keeping)
        [down] to/at <amount=rate>
speed -> Speed(at_most=True):
    [at] [a speed [of]] <at_most> <amount=rate>
    [at/doing/going | keep/keeping (it | the/your speed) at/to] <amount=rate> (max/maximum/tops
        | at [the] [very] most | or less/slower/under/below | is/being (the/your
        [speed] limit/max/maximum | plenty | fast enough | fine | enough)
        | [and] no faster/more/quicker [than that])
speed -> SameSpeed: [at] [the] same speed/pace [as before | as last time]
rate: <velocity> | <bare_number> @0.3
at_most:
    [keep/keeping/stay/staying/hold [it/things/yourself | the/your speed/pace]] (under/below | up to
        | at or below/under | [at/to] (less than | no more than | at most | a maximum of) | down to)
    [go/going/drive] (no/not/never/nothing (faster/more/quicker/higher than | over/above)
        | slower than)
    i/we do not want you going/driving (over/above | [any] faster than)
    (<do_not> | without) ([go/drive/do/move/travel/get] [any] (faster/more/quicker than | over/above
        /beyond/past) | exceed | let [it | the/your speed] go/get/creep/rise/climb over/above/past)
    [with/at] [a/the/your] (max/maximum/top [speed] | speed limit/limits/cap | limit/limits)
        [of/is] [today]
    (cap/limit/restrict/capped/limited/restricted) [it/yourself | the/your speed/pace] at/to
    [with] [the/your] speed (capped/limited at/to | under/below) | you are limited/restricted to
avoiding -> Avoid:
    <avoid> <places+=avoided> [altogether/entirely/completely]
    (give/giving) <places+=avoided> a [wide] berth/miss | leave <places+=avoided> [well] alone
    <places+=avoided> is/are (off limits | out of bounds | [a] no go [area/zone] | closed [off]
        | to be avoided | blocked [off] | forbidden)
    (i/we do not want you | you are not allowed | <do_not> be) [anywhere] in/near/on/by
        <places+=avoided>
avoided:
    [both/either] <place> [[, <place> [, <place>]] and/or/nor [<near>] <avoided>] | <unknown_name>
avoided -> Deictic("there"): it/there/that | that room/area/way @0.3
avoid:
    avoid/bypass/dodge/skirt/circumvent | cut out
    (go/going/drive/driving/route/detour/steer) [the long way] round/around
    (take/find/use/choose/pick) a route/way/path (round/around | that avoids/misses)
    [make sure you/to] (keep/stay/steer/remain) [well/right/yourself] (out/clear/away/off/outside)
        [of/from]
    [by/on/using/via/with a route/way/path] that/which (avoids/misses/skirts
        | stays/keeps out/clear/away of/from | does not go/pass/take [you] <near>)
    keep your distance from | (nowhere | not anywhere) near | (watch/look out for | mind) @0.3
    (<do_not> | without | no | i/we do not want you [to] | it/route must/should not)
        [go/come/drive/pass/cut/get/cross/run/roll/head/stray/wander/travel | take a shortcut
        | shortcuts | set foot] [anywhere | too] <near>
    (<do_not> | without) (enter/cross/touch/pass/use/disturb/approach/clip) | well away from
near:
    through/via/past/near/into/in/across/over/on/onto/by/inside | close/next to | by way of
    through past
caution -> Caution:
    (mind | watch [out for] | look out for | beware of | (be careful | careful) of/with/around)
        (<the> | any) <phrase> [on the floor] @0.6
    <avoid> (<the> | any) <phrase> on the floor/ground | <avoid> [any] obstacles/people
    (<do_not> | without) (bump/run/crash/knock [into/over] | hit) (anything/anyone/things | <the>
        <phrase>)
cannot -> Cannot(NOT_IN_REVERSE):
    in reverse [gear] | backward/backwards/reversing | rear/back/tail first
cannot -> Cannot(NO_SIDEWAYS): sideways | crabwise
cannot -> Cannot(NO_DEADLINE):
    (in under | within | in less than | in no more than) <_=duration>
    [at] (at least | no slower/less than | a minimum of) <_=velocity>
cannot -> Cannot(OWN_ROUTE):
    (keep/stay/stick/keeping/staying/sticking/hug/hugging/follow) [close] [to/on] (the
        | left/right) <any>
    (keep/stay/keeping/staying) [at least] <_=length> [away/clear] from/of <any> @0.3
    in a straight line @0.3
    (take/taking/use/using/by) the <word> way/route/path [round] @1
cannot -> Cannot(ALL_THE_WAY):
    [stop/stopping] <_=length> (short [of <any>] | before/from <any>) | halfway
cannot -> Cannot(NAME_EACH): in any order | whichever is <any>
order -> Cannot(NOT_IN_REVERSE):
    (reverse [yourself] | back up/yourself) [all the way] (to/into/onto) <_=place> @0.2
order -> Cannot(ALL_THE_WAY): <go> (<_=length> | half/part way | halfway/partway) <to> <_=place>
order -> Cannot(NO_SIDEWAYS): strafe/sidestep [<any>] | <go> sideways [<any>]

# Moves from where it stands.
order: <nudge>
nudge -> Nudge:
    [<limits+=limits>] (<go> | nudge/edge/inch/bump [<itself>] | give me | i need/want you
        | <limits+=creep>) [<limits+=limits>] <offset> [<limits+=limits>] @0.1
    [<limits+=limits>] <offset=reversing> [<limits+=limits>] @0.2
    <go> <offset=ahead> [<limits+=limits>] @0.2
    (advance | keep going) [<limits+=limits>] <offset=ahead> [<limits+=limits>]
nudge -> Nudge(turning=True):
    [<limits+=limits>] [<on_the_spot>] <turn> [<itself>] [<on_the_spot>] [<limits+=limits>]
        [<offset=turning>] [<on_the_spot>] [<limits+=limits>]
    (make/take/hang/do | give me | show me/us/everyone | show the class) a/an [sharp/hard/quick]
        <offset=turned> [on the spot] [<limits+=limits>]
    <offset=about_turn> | <offset=turned> @0.3
    turn/rotate/spin it <offset=turning> [<limits+=limits>] @1.5
on_the_spot: on the spot | in place | where you are/stand
bare_order -> Nudge: [<limits+=limits>] <offset> [<limits+=limits>] @0.2
reversing -> Offset("back"):
    (reverse/retreat [<itself>] | back [<itself>] up/away/off) [up/back/straight] [<amount=extent>]
    back <amount=extent> @0.1
ahead -> Offset("front"): [up] <amount=extent> @0.5
turn: turn/rotate/spin/pivot/swivel/twirl/veer/swing/yaw/face/look/point/bear
turning: [round/around] <offset> | <about_turn> | <right_round>
turning -> Offset: [round/around] <amount=extent> @0.3
right_round -> Offset("around"):
    [right/back] round/around [[to face | so you are facing] <other_way>]
    [to face] <other_way>
turned -> Offset: [<amount=extent> | <amount=a_turn>] (<heading> turn | turn <heading>)
    <amount=a_turn> [<heading>] | <amount=extent> [turn] [<heading>] @0.2
a_turn: <angle>
about_turn -> Offset("around"): [do/make a/an] (u turn | uturn | about face/turn) | look behind you
other_way: the other/opposite way/direction
adjunct -> Say(): (so [that] you are facing | to face) <other_way>
order -> Face:
    (face | <turn> [<itself>] [round/around] ([to face] | toward/towards/to/at)) <place>
        [<limits+=limits>]
adjunct -> Face: facing <place>
fragment: [<to> | <at>] <place> | <speed> | <velocity> | <unknown_name> @0.1
nth_stop -> NthStop: the (<number=ordinal> | middle) [one/stop]
nth_stop -> NthStop(0): the last/final [one/stop]
avoiding -> Avoid: keep <places+=avoided> (at a distance | at arms length | off your route) @-0.3
wanted: [do] the same [trip/thing] but @0.5
one_stop -> single: <go=trip>
one_stop: <trip> @1.5
order -> Further:
    [<go> | <turn> | do] (another (<amount=length> | <amount=angle> | <amount=bare_number>)
        | <amount=extent> more/further/farther) [<same_way>] @-0.3
    [<go> | <turn> | do] (a further | an extra/additional) <amount=extent> [<same_way>] @-0.3
summons -> Go: <wanted> [over/back/out/up] (<at> | <to>) <stops+=stops> [<limits+=limits>]
visit: take a trip to | pay a visit to | show up at/in | look in at | take in
speed -> Speed(slow=True): gently does it | slow and steady | softly softly | like a snail/tortoise
avoid:
    (keep/stay) [well] (away/clear | your distance) | go nowhere near | do without
    keep out of the way of
skip: (no | not needing) <skipped> (after all | today | this time) | <skipped> is/are off the list
    <do_not> (stop | bother [going/stopping]) at/in/with/to <skipped>
    i/we do not need <skipped> [after all]
order -> Skip: take/cross/strike <places+=skipped> off the/your/that/this list/route
repair -> Correct: [<oops>] <new=place> (is | would be) better [instead] @0.3
order -> Perhaps(why=NO_HANDS): <carry> (<the> | some) <phrase> <go=delivery> @0.5
delivery -> Go: [from <stops+=place>] [<particles>] <to> <stops+=stops> [<limits+=limits>]
order -> Go:
    it is not <_=place> [that/where] i/we want/need you [in/at] , it is <stops+=stops>
    it is <stops+=stops> [that/where] (i/we want/need [you] | you want
        | you are needed/wanted/going) [in/at/to]
    <go> round/around <stops+=stops> in that/this order @-0.3
    (here is | this is) the/your route/list/itinerary/order <stops+=stops>
    (the/your route/list/itinerary/stops) (is/are | will be) <stops+=stops>
order: (of | out of) <mused> [<request>] (<go> to | <visit>) <all_but>
all_but -> Skip:
    (all | every one | each | everything) [of them] (but/except [for] | apart from)
        <places+=skipped>
order -> Reorder("last"): (round/top/finish it/things off | wrap up) with/at/in <go=trip> @-0.1
order -> Reorder("on the way"): <go=one_stop> (comes/goes/is | should come/be) before it/that @-0.3
order -> in_turn:
    <then+=trip> (can wait | comes/is) [until/till] after <first+=trip>
    <first+=trip> comes before <then+=trip>
    having [first] (been to | visited) <first+=mused> <then+=plain>
    <then+=plain> having [first] (been to | visited) <first+=mused>
skip: <skipped> is/are (off/out/cancelled | not necessary/happening) | no/without <skipped> , @0.3
pointed -> Deictic("back"): the last/previous one | the one/place you came from
avoid:
    skirt/steer/swing/loop/curve round/around | (anywhere | [by] any route/way) (but/except) <near>
    (leave/keep/give | leaving/keeping) (plenty of | some | lots of | a
        [good/safe/wide]) room/space/distance/berth/gap (round/around/from/to | between you and)
avoiding -> Avoid:
    (treat | think of) <places+=avoided> as (off limits | out of bounds | a no go [area/zone])
at_most:
    not a hair/bit/fraction (over/above | more/faster than) | (stay/keep/staying/keeping) within
    (keep/stick/keeping/sticking) to (under/below | no more than) | (with | at) a ceiling/cap of
speed -> Speed(at_most=True):
    <amount=rate> (ceiling/limit/cap | is (as fast as <any> | the most/fastest [<any>]
        | the ceiling/cap))
speed -> Speed:
    (with the/your speed set (to/at) | drop/slow/come [down] to | make it | let us say)
        <amount=velocity>
speed -> Speed(slow=True): as slow/slowly/gently as you like/want | no sudden moves/movements
nudge -> Nudge(turning=True): (give me | do/make) <offset=turned> @0.2
order -> Further: [do | <turn> | <go>] [the] same [amount/distance/angle] [again] [but] <heading>
order -> Further(heading="back"): (reverse | back up) [by] the same amount/distance
order -> Cannot(ONLY_DRIVES): fly/hover/climb/jump/swim [<any>] @1
order: (do | <go> to | visit) <all_but> | (do | visit) them <all_but> @0.3
order -> Further(opposite=True): [do] the same [amount/distance/angle] [but] [in] <other_way>
order -> Further:
    [<go> | <turn>] <times=multiple> <as_far> @-0.6
    [do it/that | [do] the same | go] again [but] [this time] [only] [<go> | <turn>]
        <times=multiple> <as_far> @-2
    [do it/that | [do] the same | go] again [but] [this time] [only] <times=fraction> @-2
as_far: as far/much | the distance/angle/amount
multiple: <fraction>
multiple -> 2.0: twice/double
fraction -> 0.5: half
fraction -> 0.25: a quarter
"""
