"""How clauses join, and what is said around them. The notation is in `parsing.rules`.

Each robot adds to `order`, `wish`, `bare_order`, `adjunct`, `aside`, `question` and `fragment`.
"""

RULES = """
# What may be passed over anywhere.
filler:
    bother/drat/ugh/argh/oof/damn/gosh/blimey/hey/um/umm/uh/uhh/uhm/er/erm/hmm/hm/ah/eh/huh/please
        /pls/plz/kindly/cheers/sayso @0.05
    just/simply/basically/really/maybe/perhaps/possibly/terribly/literally/currently @0.1
    mm hmm | pretty please | kind/sort of | for me/us | right now/away | straight away @0.1
    (thanks | thank you | many thanks) [so/very much | a lot] @0.1
    if you (would/could/can/please/like/want/will | do/would not mind | have [got] time) @0.1
    if you would be so good/kind | if possible | if that is (okay/ok/alright | all right) @0.1
    if it is (not too much | no) trouble | see if you can | i guess/suppose/think/reckon @0.1
    when/whenever you (can/like | are ready/free | get/have [got] a chance/moment/sec/second
        /minute) @0.1
    , you know | or whatever/something/so/thereabouts | right this minute/second | real quick @0.1
    more or less | pretty much @0.2
    what is (the word | it called) | what do you call it | how do you say | whatsit @0.1
    let me see/think | let us see/say | , say , | , yes/yeah/okay/ok/right/well/oh , @0.4
    little one/guy | buddy/mate/pal/dude/love/dear/bud | my friend | [little/mister] robot , @0.3
    carefully/gently/neatly/nicely/softly/safely/precisely/steadily/delicately/squarely @0.7
    slowly/quickly/exactly/directly/firmly/securely/evenly/cleanly/smoothly/snugly/lightly @0.7
    very/nice/and gently/carefully/neatly/slowly/gentle/neat/tidy/steady | nice @0.9
    awfully/briefly/promptly/tidily/accurately/calmly/centrally/quite/honestly/definitely/probably
        /obviously/ideally/preferably/like/oh/actually/well @1.2

lead: <opener> [<lead>]
opener:
    (hey/hi/hello/hiya/howdy/oi/morning/righto/okey/alrighty) [there] | yo
    good morning/afternoon/evening | [little] robot | listen | look ,
    ok/okay/alright/so/well/oh/now/and/yeah/yes/great/good/fine/lovely/perfect/nice/cool/excellent
    all right | right (, | then/so/class/now) | class/kids/everyone/everybody/folks/guys/children
    excuse me | sorry ((to (bother/trouble you | interrupt) | about that) [but] | but)
    you know [what] , | [it is] all clear | (it | the way/path/coast) is clear ,
    actually/sorry/last @1.2
    second/third , | the thing is | here is the thing | no rush but | quick one
    one more thing/stop | [have you] got it/that , | i have (lost count/track | forgotten) ,
    second/third @2.5
    mind you | do | remember | this is important | importantly | in that case | meanwhile @0.6
    first/firstly/next/then/also/finally/lastly/afterwards/afterward/secondly/plus/but/anyway
    and than | , than
    first/last of all | after that/which | in/at/by the end | this time
    to start/begin/finish [with]
    for starters/now/today | today | while you are (at it | there) | from there | followed by
    the plan/idea/route/order is | what i want/need is | here is the plan | this time round
    for (the next | this) trial/test/round/run/step/one/trip
    false alarm , | i [have] lost (track of | sight of) you ,
    when/once/after (you (are done/finished/there [there | with that] | get there | arrive/finish)
        | you have (finished/arrived | done that | been/got/gotten there) | that is done
        | done/there)
    as soon as you (are done/there | get there | arrive/finish | have finished)
    <request>
request:
    you may/might as well | i/we only need/want you to
    can/could/would/will/might you/we [be able to] | (would/do) you (mind | like/care/want to)
    [do you] think/reckon/suppose you can/could/might | [is there] any chance [that] you can/could
    can/could/may/might i/we get/ask/trouble/bother/persuade you to | mind | you want to
    (is it | would it be) possible [for you] to | why (do not you/we | not)
    how/what about [you/we]
    i/we (was/were/am hoping | hope) [that] you can/could/would/might | shall we | let us
    i (was wondering | wonder) if/whether you (can/could/might | would [mind])
    it would (be [<word>] great/nice/good/helpful/lovely/handy | help [me] [a lot]) if you
        [can/could/would | were to]
    i would (appreciate/love/like/prefer [it] | be grateful) if you [can/could/would]
    i/we [do/still/also/now] (want/need | would like/love | will need | am going to need)
        (you | the robot/arm/base) to
    what/all i/we (want/need | would like) [now/next] (is for (you | the robot) to
        | [you] to do [now/next] is [to])
    be (so kind as | able | good enough) to | be a/an/the <word> [<word>] and
    do me/us a/the favour/favor [and] | go ahead and | feel free to | i would rather you
    you (can/could/should/may/must/will | need/have/ought to | had/would better) | best/better
    [it is] time [for you] to | we/you are going to | your [next/first] job/task is to
    let us/me (see/watch you/it | see if it/you can) | i would like to see you
    have a go/try/crack at
    show (me/us/everyone | the <word>) (how you | that you can) | try [to/and]
    start/begin/finish by
    (do not | never) forget to | make/be sure (to | [that] you) | remember to | i told you to
    i said ~ @2
    have/make/get/let/tell/ask the robot/base [to] | the robot/base (should/must | needs/has to)
tail: <closer> [<tail>]
closer:
    too/also/instead/now/next/then/afterwards/finally/though/asap/immediately/today/again/second
        /third @0.2
    as well | this time [round] | after that | in/at the end | for now | at once | after all @0.2
    when you (are done | finish) | for a sec/second/moment/bit/minute/while/change @0.3
    last of all @0.3
    will/would/could/can you , | shall we | okay/ok/yeah/alright/robot | [and] that is it/all @0.3
    , right/yes | you see | with/for me/us | for once | this once | as usual @0.3
    while you are at it @0.3
    [so/and] [do them/it/those] in that order | when you can | for today | today @0.3
    i mean | for you | mind | about it | if you must @0.8
    first/last @1.2
oops: <apology> [<oops>]
apology:
    no , | no no/sorry/actually | whoa/woah | nope/nah/sorry/oops/whoops/actually/rather/correction
    oh/or/ah/no no/wait | hang/hold on ,
    wait , | wait no | hang/hold on no
    no/wait | hang/hold on @1.3
    i mean/meant | or rather | make that/it | change that/it to | let us make that/it
    my mistake/bad/apologies | [i] beg [your] pardon | pardon me | apologies
    on second thought/thoughts | on reflection | thinking about it | [or] better [yet/still]
    in fact | come to think of it
    tell you what
    wrong one/way/room/place/colour/color | not that [one] | that is wrong | i should have said
    no i said
    it is called/named | let us say/do | try | i misspoke | i take that back | that should be
    what am i saying/thinking/doing | that is not (it/right | what/where i meant/wanted/said)
    silly me
    i wanted/said @0.9
    that is [a bit/little | way/far] (too much/far/many/little/fast/slow/quick | much | not enough)
    too much/far | not [quite/far] enough
    less/more than that | ignore me | hold that thought | that/it should have been
    it/that was meant to be | i was thinking of | i meant to say | i mean to say | my fault
    i got that wrong | i was wrong
    let me rephrase [that]
    i stand corrected
    did i say <_=word> [<_=word>] , | (i did not mean | that was not) (that/it | <_=fragment>) ,
    or maybe not
    i meant it to be | wrong <_=word> ,
scrap: [<oops>] <retraction> [<oops>]
retraction:
    scratch/scrap/strike/cancel/forget/ignore/belay [all] [of] (that/it/this | that one)
    forget about it/that
    never mind [that [one]] | nevermind | change of plan/plans | i [have] changed my mind
    start again/over

# Sentences. What is forbidden, asked or remarked never runs on into an order.
utterance:
    [<oops>] <acts>
    [<lead>] <reply> [<tail>] [<rest>]
    [<scrap>] <acts> @0.3
    [<lead>] <unknown_word> , [<request>] <order> [<tail>] [<rest>] @3.5
utterance -> Choose(): <yes> @0.7
utterance -> Say(STAYING): <no> | <scrap>
utterance -> Say(HELLO): (hello/hi/hey | good morning/afternoon/evening) [there] @-0.2
utterance -> Say(WELCOME):
    [<lead>] (thanks/cheers | thank you | well done | good/nice/great job/work)
utterance -> Say(ABOUT_ME): who/what are you | what can you do | what is your name
acts:
    <step> [<rest>]
    [<lead>] <scene> and/then [<lead>] <order> [<tail>] [<rest>]
    [<lead>] <frame> <acts>
    [<lead>] <aside> [<tail>] [<after_aside>]
step:
    [<lead>] <order> [<tail>]
    [<lead>] (<wish> | <bare_order>) [<tail>] @0.6
rest:
    (, | and/then/but/plus/while/so/except/though/although/however/only/just | and than) <acts>
    <with> <acts>
    [and/but] [<lead>] <adjunct> [<tail>] [<rest>]
    [but/or/and/though] <repair> [<tail>] [<rest>]
    <order> [<tail>] [<rest>] @2.2
with -> With(): with
after_aside:
    (, | so/but/instead) [instead] <acts>
    and [<lead>] (<aside> [<after_aside>] | <request> <acts> | <summons> [<tail>] [<rest>])
    <reason> [<after_aside>]
    <oops> <aside> [<after_aside>] @1
adjunct: <reason>
reason:
    (because/cause/cos/coz/since/as/while | so [that] | in case | in order to) <purpose> @0.3
    to (<verb_of_purpose> <purpose> | <verb_of_purpose>) @0.3
    where <statement> @0.6
    and see (how | what happens) [<purpose>] @0.6
reason -> naming_nothing: before <remark=purpose> @0.6
aside -> naming_nothing: before <remark=purpose> @0.6
reason -> Say():
    before [the] <phrase> (arrive/arrives/come/comes/start/starts | get/gets here/home) @2
verb_of_purpose:
    get/make/give/see/keep/free/leave/show/wake/check/fetch/collect/pick/drop/deliver/meet/help/let
        /have/be/find/grab/bring/look/greet/test/save/clear/stop/say/wait/rest/tidy/protect
aside:
    <question> | <scene>
    <statement>
    <enquiry> @0.5
    (thanks | thank you | sorry | well done | good/nice job/work) for/on <purpose> @1

# Corrections, and answers to a question.
repair -> Correct:
    <oops> [use/take/do] <new=fragment> [instead | will/would do | is enough/plenty] @-0.3
    <scrap> <new=fragment> [instead] @0.2
    not <old=fragment> <oops> <new=fragment> @-0.4
    , <new=fragment> (i mean/meant | rather | that is | sorry/actually) , @0.2
    , well <new=fragment> actually @-0.3
    [<oops>] it is/was <new=fragment> [that] i wanted/meant/want/need @-0.2
    <oops> <new=fragment> (instead of | rather than | [and] not) <old=fragment> @-0.5
    [<oops>] not <old=fragment> (, | but) [<oops>] <new=fragment> [instead] @-0.4
    [<oops> | except] [<lead>] (swap/replace/change/switch) <old=fragment> for/with/to
        <new=fragment> @1
repair -> Replace:
    <oops> [<lead>] <acts+=order> [<acts+=adjunct>] @0.1
    <oops> [<lead>] <acts+=wish> @0.2
    <oops> [<lead>] <acts+=bare_order> @0.9
    <oops> <acts+=adjunct> @0.2
    (no | no [<oops>] <no> | <oops> <no> | <oops> do not bother) , @1.5
    <oops> [let us] <let_it_be> [for now] , @-1.5
let_it_be:
    (leave/keep/skip | <do_not> move/touch) (it/them/those | that/this [one]) [<as_it_is>]
    it/they (can/should stay | stay/stays) [<as_it_is>]
as_it_is: be/there/alone/put | where/as it/they is/are
repair -> Replace(everything=True):
    <scrap> [[and] [<lead>] (<acts+=order> | <acts+=wish> | <acts+=bare_order>)]
    <oops> just/only [<lead>] (<acts+=order> | <acts+=wish> | <acts+=bare_order>) @-1.2
    <oops> (<acts+=order> | <acts+=bare_order>) only @-1.2
    [<oops>] ([i am] [only] joking/kidding | do not [bother | do it/that] | not [now/yet]
        | (let us | better) not | stay (put/here | [right] where you are)) , @0.1
    <oops> stay [there] , @-0.5
# Cheaper than "forget the ball", which only spares an object.
    [<oops>] (forget/ignore/skip | never mind) it/that , @-1.2
repair:
    <oops> [and] [<lead>] (<order> | <wish> | <bare_order>) (too/also/afterwards | as well
        | after that) @-0.5
    (actually/oh | in fact) (and/then/also | after that) [<lead>] (<order> | <bare_order>) @-0.3
    <oops> (and also | also) (<order> | <bare_order>) @-0.5
reply:
    <repair> @-0.2
    [<oops>] [yes] [the] <choice> [one] @0.3
    [the] <chosen> [one] @-0.3
reply -> Answer: [<oops>] [use/take | it is] <value=fragment> [will/would do [fine/nicely]] @-0.5
reply -> Correct:
    <new=fragment> (instead | i (meant | should have said) | (instead of | rather than | not)
        <old=fragment>) @-0.2
chosen -> Choose: <number=ordinal>
chosen -> Choose(1):
    former | any [one | of them] | either [one] | whichever | you choose/pick/decide
    [it] does not matter | i do not care/mind
chosen -> Choose(0): last/latter
fragment: [to] <bare_number> | <length> | <angle> | <offset> | [to/at] <point> | <axis>

# What suits either robot.
order -> CarryOn:
    (carry/go/press on | continue/resume/proceed/unpause | keep [on] going/driving/moving
        | on you go | as you were | (start/get) moving/going again | back to it/work)
        [[with/on] (<the_job> | what you were doing | [to] where you were going/heading/headed)]
    (finish/complete [off/up] | do the rest of) [<the_job> | what you started] | do the rest
    (pick up | carry on | continue/resume) [from] where you (left off | stopped)
    go ahead [and] [continue] @0.5
order: <summons> @0.05
the_job: it/that | the/your/that [last/previous] trip/journey/route/job/task/errand/way/move/drive
    off/away you go again | get going [again] | you are (free/clear/good to go) [again/on] @0.2
order -> Again:
    (do/try/repeat/run it/that [trip/turn/move] | [do] [the/that] same [thing/trip/distance/amount
        /move/turn] | try/go) <again> @-0.2
    <again> @0.2
    repeat that/the [last] move/step/turn/trip
again: again | once more/again | one more time
order -> Undo:
    undo/revert [it/that | the/that/your last move/step/one/task/trip | what you did]
    take that back
    back again | turn back | [turn/go] back [by] the same amount/distance @-0.3
order -> Wait:
    <pause> [there/here] [for] [about] <duration> | take a <duration> break/pause/rest
    <pause> [there/here] [for] (a moment/bit/while | a few seconds) @1
pause:
    wait/pause/rest/sleep/idle/freeze/stop | hold [on/still/it] | hang on | stay [still/put]
    do nothing | give it | take a break/pause | sit tight/still | stand by | do not move
order -> Say(STAYING):
    (stay/remain/wait/stop/hold/stand/sit/park) (there/here/put/still/tight
        | [right] where you are) [for (me | [further] instructions)] @0.3
    you stay put | wait [for me/us] | stand by | do nothing @0.3
aside -> Forbid:
    <do_not> [ever] <acts+=order> [or/nor/and <acts+=order>] [just] [yet] @0.3
    (instead of | rather than) <acts+=order>
aside -> Say():
    i (was going/about to | know i said | told you | said/thought/wanted) <_=purpose> @0.3
aside -> Say(STAYING): stop/quit going/driving/moving/turning/heading/stacking/putting [<any>]
adjunct -> Forbid: (without | <do_not> | instead of | rather than) <acts+=order> @0.8
do_not:
    do not you dare | [and] take care not to | be sure not to | i would prefer you not to
    there is to be no
    [whatever you do | so [that] you] (do not | never) | under no circumstances | on no account
    do not | never | not | [there is] no need to | you (do not have/need to | need not)
    i (do not want/need | did not ask/tell) you to | i would rather you did not | try not to
    you (must/should/may/can/are not [allowed/supposed] [to]) | make sure (you do not | not to)
    be careful not to | do not bother [to] | taking care not to | careful not to | so as not to
aside -> Cannot(NOT_NOW): <condition> @1
adjunct -> Cannot(NOT_NOW): <condition> @1
condition:
    [only] (if/unless/when/whenever/once/provided | as soon as) <_=purpose> @-0.5
    in/after <_=duration> | later [on/today] | tomorrow/tonight/someday/sometime | next week/time
    at (noon/midnight | <_=number> [<_=number>] (oclock/am/pm | o clock)) | every <word>
    (this | in the | tomorrow) morning/afternoon/evening
adjunct -> Cannot(NO_REPEATS):
    repeatedly/forever/continuously | over and over | all day/night
    twice | <_=count> times @1
question -> Explain:
    is there a/some reason/problem [<any>] | what is/was the reason [<any>]
    what is up | what is keeping you
    [huh] (why | how come) [<any>] @0.2
    what (is/went/was (wrong | the matter/problem/holdup/trouble) | happened) [<any>]
    what (stopped/made | is stopping/blocking/holding/keeping) [<any>]
    <tell_me> (why | the reason | what happened/stopped) [<any>] | are you stuck
    i do/can not understand/see/get/know why [<any>] | is something/anything (wrong | the matter)
tell_me:
    (run/talk/walk/take me/us through)
    (tell/show/remind/give) (me/us/everyone | the class/children/kids/students)
    let me/us know
    explain [to <word> [<word>]]
    do you know | check/report/say/state/list/name/describe | read out/me/us | i wonder
    i (want/need | would like) to know

# Teaching it names.
order -> Remember:
    <save> <what=kept> [here] (as/under [the name] | and call/name it) [the/a/an/my/our]
        <name=new_name>
    call/name/label <what=kept> [here] [as] [the/a/an/my/our] <name=new_name> @1
    remember/save/bookmark <what=kept>
save: remember/save/store/mark/record/memorise/memorize/bookmark/keep
kept -> "this": this
kept -> "that": that/it | all [of] that
kept -> "spot":
    <which> spot/place/location/position/point/room/corner | here | where you/we are [now]
kept -> "trip": <which> trip/route/journey/tour/round/path/run/drive/routine/sequence
kept -> "arrangement":
    <which> (arrangement/layout/setup/table/scene/tower/stack/pattern/shape/structure | set up)
which: this/that/the/your [last/current/present/whole]
"""
