"""What people ask of either robot."""

BASE = """
ask: what/where/which/how/is/are/do/does/did/have/has/will/can/got/any | <tell_me>
    run/go through the names/list
question -> Report("battery"):
    [<ask> [<any>]] battery/batteries [level/status/life/check | <any>] @0.3
    <ask> [<any>] (charge/charged/charging/percent/percentage/power/juice/voltage/volts/energy
        | running low) [<any>] @0.8
question -> Report("where"):
    [<tell_me>] (where/whereabouts [exactly] (are you/we | you/we are | am i | is the robot/base)
        | what/which room/place (are you | you are | is this)) [at/in] [now | at the moment]
    (where/whereabouts | what/which room/place) did/have you
        (go/gone/get/got/end/ended/parked/stopped) [to/up/yourself]
    where you at
    [<ask>] [is/are] [your/the] [current/present] location/position/whereabouts/coordinates/pose
        [on the map] @0.2
    are you/we [still/already] <at> <_=place> [yet]
    have/did you (get/got to/there | arrive/arrived/reach) [<any>]
question -> Report("going"):
    where <are_you> going/headed/heading/off [to]
    <are_you> [still] (moving/driving/busy | there [yet])
    what <are_you> doing | are we there [yet]
are_you: are you | is the robot/base
question -> Report("heading"): [<tell_me>] which/what way/direction <any> | what is your heading
question -> Report("speed"): how fast <any> | what is your [top/max/maximum] speed
question -> Report("places"):
    [<ask> [<any>]] places/locations/destinations/rooms/spots/waypoints/options [<any>] @0.5
    [<tell_me>] where [else] (can/could i/you/we | i/you/we can/could | are you able/allowed to
        | you are able/allowed to | do you know how to) go/send/take/drive/get [you/me/to]
    [<tell_me>] everywhere [that] you (can | are able/allowed to) go
question -> Report("zones"):
    [<ask> [<any>]] (zones/forbidden/restricted | off limits | no go) [<any>] @0.3
    where (can/may you not | are you not allowed to | can not you) go/drive
question -> Report("routines"): <ask> [<any>] (routines/routine | saved trips) [<any>]
question -> Report("around"):
    what (do/can you see | is around/ahead/nearby/behind/near [of] [you] | is in front of you) @0.1
    is [there] anything/something (around/ahead/nearby | in the/your way | in front of you)
question -> Report("status"): [<ask>] [is] [your] status [report] | how are you/things [doing]
    are you ok/okay/alright/ready | are you all right
question -> Whereabouts:
    [<tell_me>] (where is/are <target=place> | where <target=place> is)
    how far/close/near [away] is [it [from here] to] <target> [from here/you | away]
    how far/close/near [away] <are_you> from/to <target>
    how long [<any>] to <target=place> | can/could you (reach | make it to) <target=place> @-0.2
"""

TABLE = """
question: [<tell_me> [about]] <query> [now/again/altogether/here | in total | at the moment
        | [and] if so what/which [is it]]
there:
    are/is [there] | there are/is | do you/we/i see/have | can you see | you [can] see
    have you/we got | can/do you count
position_of: the [x and y] position/positions/location/coordinates of
alternatives -> Listed: <parts+=thing> or <parts+=thing>
query -> Ask("line"): is/are <things> [all] (in a [straight] line/row | lined up) @-0.5
query -> Ask("where"):
    where/whereabouts (is/are <things=mark> [located] | <things=mark> is/are)
    where did/have you put/leave/left <things> | where did <things> (go | end up)
    [what is/are] <position_of> <things=mark> | what is/are <things> position/coordinates
    [on] what/which side/corner/half [of the table] (is/are <things> | <things> is/are) [on/in]
    what is/are <things> [sitting/standing/resting] on [top of]
    is <things> on the left or [on] [the] right | locate <things>
query -> Ask("which"):
    what/which [kinds/sorts/kind/sort of] <things> [<there>] @0.3
    what/which [of] <things> is/are/sits/stands/lies <test=predicate>
    which [one] is <test=predicate> <things=alternatives>
    what/which <things> <there> <test=location> | list/name/describe <things> @0.2
    what/which is/are <things> @0.2
    (what/which/who [else] is/are/sits/stands [there] | what do you see) <test=predicate>
    is <test=source> empty/clear/free
    what (do/can you/we see/have | you [can] see | have you/we got | is there/here) [on <table>]
    describe (<table> | the scene/layout | what you see) | look around | what does <table> look like
query -> Ask("count"): how many [of] <things> [<there>] [<test=predicate>] | count [up] <things>
    [what is] the number/count of <things> [<there>]
query -> Ask("whether"):
    is/are <things> [still/already] <test=predicate> [or not]
    is/are there <things> <test=location>
    if/whether <things> is/are <test=predicate> [or not]
    (is/are there | do/can you see | do you/we have | have you/we got) <things> @0.1
query -> Ask("whether", test=State("held")):
    are you holding/carrying <things> | do you have <things> in <grip> @0.2
property -> "color": colour/color/colours/colors
property -> "shape": shape/shapes
property -> "size": size/sizes
query -> Ask:
    what/which <topic=property> (is/are <things> | <things> is/are | <there>) @-0.3
    [what is/are] the <topic=property> of <things>
query -> Ask("size"): how big/large/small/wide/heavy/tall/high is/are <things>
query -> Ask("reach"): can/could you reach <things> | is <things> within/in reach
query -> Ask("distance"):
    how far [apart] is/are <things> [apart] | [what is] the distance/gap between <things>
    how far/close [away] is <things=two_marks>
two_marks -> Listed: <parts+=mark> from/to <parts+=mark>
query -> AskArm("gripper"):
    what/which [<_=noun>] (are you | you are | is <hand> | <hand> is) holding/carrying @-0.2
    (are you | is <hand>) holding/carrying anything/something | is/are <grip> <shut> [or <shut>]
    (what [<_=noun>] | which <_=noun>) (is [that/it [you have [got]]] | do you have
        | have you got | you have [got]) in <grip> @-0.2
    (is [there] | do you have | [have you] got) anything/something in <grip> @-0.2
shut: open/closed/shut/empty
query -> AskArm("hand"):
    where (is <hand> | <hand> is) | how high is <hand> | [what is] <position_of> <hand>
query -> AskArm("stacks"):
    (is [there] anything/something | what is) stacked [up] | how many stacks/towers [<there>] @-0.2
    (is/are there | do you see) a/any stack/stacks/tower/towers @-0.2
    what order (is the stack/tower | are they) [stacked] in | what is the order of the stack/tower
query -> AskArm("places"): what/which [named] places/spots [<there>] on <table> @-0.5
query -> AskArm("zones"):
    what/which zones/areas [<there>] [off limits | forbidden] [on <table>]
    where (can you not | are you not allowed to) go/reach
query -> AskArm("arrangements"):
    (what/which | list [the]) [saved] arrangements/layouts [<there>] [saved | do you know/remember]
"""
