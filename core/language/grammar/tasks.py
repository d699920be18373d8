"""How people tell the arm what to do, or how the table should end up."""

RULES = """
opener: <hand> , | with/using <hand> | have/make/get/use/tell <hand> [to] | that is good/great/fine
closer:
    with/using <hand> | one (by one | [<_=noun>] at a time) | on <table> | each @0.6
    like a (traffic light | totem pole | snowman) | be careful/gentle | take your time @0.3
    no rush @0.3
    (without | <do_not>) (drop/knock/topple/bump/disturb/hit/touch/move) (anything/everything [else]
        | the others/rest | any of the others | any other <_=noun>) [over] @0.3
    [and] (without | <do_not>) (drop/knock/topple/crush) it/them [over] @0.3
    and (let go | release it) @0.3
    i do not mind/care (which [one] [goes/is (on top | where | first)] | [about] the order
        | what/which order) | and leave it/them there | and nothing else | only @0.3
    (centring/centering/aligning/steadying/squaring | lining) it [up] @0.3
    keeping it [nice and] level/upright/steady/straight/flat @0.3
    (leaving | with) a [small/little/tiny] gap @0.3
    centred/centered/level/upright/square @0.9
filler:
    [all] nice and easy/upright/steady/tidy/slow/neat/straight/square/level/snug/close/tight
        /central @0.8
    only @0.8

# Putting.
put:
    (put/place/set/move/bring/drop/lay/stick/shift/slide/push/pull/carry/transfer/send/position
        /relocate/pop/plop/park/sit/stand/rest/add/deposit/drag/scoot/nudge/return/balance/chuck
        /shove/bump/scooch/lower/perch/tuck/plonk/wedge/slot/squeeze/sandwich/mirror/swing/sweep
        /shuffle/shunt/ferry/haul/plunk/bung/stow/store/land/mount/seat/deliver/reposition/budge
        /inch/dump/load/fit/hide/nestle/slip/pack/ease/edge/butt/snuggle/centre/center/offset
        /translate | pick and place)
        [down/back/over]
    get/leave/have/keep @1.2
    take/lift @1.6
want: i/we (want/need/wanted | would like/love/prefer | will have/take) [to have/see/get]
    can/could/may i/we have/get/see | [let us] have | i would rather have
    what i (want/need | would like) is | i am after
should:
    (should/must/can/could/will/shall | ought/needs/need/has/have/is/are to | to
        | is/are supposed/meant/going to) [all/both/also/now] [be/go/come/sit/stand/move/live/rest
        | end/wind up]
    goes/go/belongs/belong/moves/lives | ends/end up | needs/need/wants moving/putting
placed:
    placed/put/moved/set/sitting/standing/resting/stacked/arranged/positioned/shifted | laid/set out
ends_up:
    is/are/was/were [all/both] [<placed>] | sits/sit/stands/stand/rests/rest/lies/lands/goes/went
    ends/end/ended/winds up [<placed>]
order -> Put:
    <put> <things> [each/all/both] <where>
    <put> <things=short_thing> <where=location> @-0.3
    <put> <things> <where=to_site> @-0.4
    take/lift/carry <things> [up] <where=towards>
    flip/switch/swap/clear/toss/throw/roll <things> [over/across/off] <where=towards> @0.5
    tidy/clear/pack/file <things> away <where=spot> | serve <things> [up] <where=spot> @0.5
    find (somewhere | a spot/place/home) for <things> <where=location>
    <where=spot> (with | <put> | goes/go | <want>) <things> @1
    <put> <things> @2
    stack/pile <things=thing> <where=atop> @-0.3
    <put> <things> <to_rest> <where=spot>
    (lean/press/prop) <things> <where=location> | make <things> <where=touches>
    (align/level | line up) <things> <where=aligned> | line <things> up <where=aligned> @-0.5
order -> placed_so:
    (<put> | arrange/rearrange) <things> [over/across/along/up | <_=heading>] (so [that]
        | until/till | such that | where) (<subject=pronoun> (<ends_up> <where=spot>
        | <where=touches>)) @-0.2
    <put> <things> [over/across/along/up] to <where=touches>
towards: [over/across/off/back] <to_site> | <shift> @0.3
to_site -> On: to/onto/into <mark=landmark> | onto <mark=things>
to_site -> Region: to/into/onto [the] <name=region>
to_rest: to (sit/stand/rest/be/lie)
touches -> Beside(distance=CONTACT):
    touch/touches/meets/meet/hits/abuts ([the <direction=face> of] <mark=things>
        [on/from its/the <direction=face>] | (<mark=its> | <mark=owner> ~) <direction=face>)
aligned -> InLine: with/to <mark=thing_or_place>
order -> Put(where=Implied("down")):
    (put/set/place/lay down | drop/release | let go [of]) <things> | let <things> go @-0.1
    put/set down @-0.1
    drop/release/put/set/place <things> [right] where it is
    lay/put/set <things> [back] [down/out] flat [on <table>]
order -> Put(where=Implied("back")): (put/move/bring back | return/replace/restore) <things>
order -> Put(where=Implied("backward")): move/push/pull/slide/shift/drag <things> back @-0.3
order -> Put(where=Implied("start")): reset <things>
order -> Put(where=Region("middle")): centre/center <things> [on <table>] @-0.6
order -> Put(where=Region("front")):
    bring/give/hand/pass me/us <things> | give/hand/pass <things> to me/us
order -> Put(where=On()): (finish/top/cap it [off] with | add/stack) <things> [on top] @0.8
order -> covered: cover/top/cap <mark=things> [off] with <things>
    finish/complete [off] <mark=group> [off] with <things>
order -> replaced: replace <mark=things> with <things>
order -> nudged: nudge/bump/scooch <things> [over] <heading> @-0.2
order -> held_over: hold/hover <things> above/over <where=source>
order -> tower: (<put> | stack/pile) <things> <levels+=atop> [which is/goes] <levels+=levels> @2.3
atop -> On: (on/onto | on top of) <mark=things>
levels: <atop> [[which is/goes] <levels>]
levels -> On: on/in <mark=landmark>
order: (<want> | end/finish [up] with | make/get) <wish> | <ensure> <facts> @0.1
    (<put> | arrange/rearrange) <mention> so [that] <facts> @0.3
    could (<wish> | <order>) | can <wish> @1
mention -> Mention: <things>
ensure:
    (make sure | ensure | see to it | make it so | (arrange/set/fix/rearrange/move things/it/them
        /everything [up] | rearrange) so | <want> it so/if | the goal is | end/finish [up] so
        | it would be/look nice/great/good/better/nicer/lovely if | (arrange/set/rearrange <table>
        [up] | sort it [out]) so) [that]
facts: <fact> [[and] (<facts> | <wish>)]
fact -> Put: <things> <ends_up> <where=spot>
wish -> Put:
    <things> [<should>] [<placed>] <where>
    <where=spot> [<should>] <things> @1.5
    there <should> <things> <where=spot>
    <where=source> is where (<things> <should> | <want> <things> [<should>])
    <where=source> <should> (have/hold/contain) <things> [on/in it]
    (<things> is/are (what | the one/ones) | it is <things> [that]) (<want> [you to <put>])
        <where=spot>
wish -> covered: <mark=things> (<should> [have] | with) <things> on [top] [of] [it] @0.5
bare_order -> Put: <where> @1.2
adjunct: (instead of | rather than | not) <_=spot> @0.6

# Taking, and leaving be.
frame -> Take: having (picked up | lifted/grabbed/taken) <things> ,
order -> Take:
    (pick/lift/hold/fetch [up/out] | grab/grasp/grip/take/get/raise/seize/snag/pickup/hoist/pluck
        /choose/select | take/get/grab [a] hold of | hold/hang (onto | on to) | scoop up | go for
        | get me | get a [good/firm] grip on/of) <things> [up] [in the air | off [of] <table>
        | in/with <grip>] [and <hold_it>] @-0.25
    <want> <things> [that i want] @0.9
wish -> Take: <things> [<should>] (picked/lifted up | lifted/held) | <things> is the one <want>
    it is <things> [that] <want> (you to (pick up | lift/grab/hold) | picked up)
hold_it: hold [on to | onto] it [up/there/still] | keep (holding | [a] hold of) it
    keep it (there/up | in <grip>) | hang (onto | on to) it
order -> TakeOff:
    (take/get/move/lift/pull/remove/clear/unstack/knock/pick/slide) <things> [down/back]
        (off [of/from] | out of | out from | from off) <source> @-0.2
    take/get/lift/pull/move <things> off/down/out | take/pull/lift off/down/out <things> @-0.2
    remove/unstack <things> [from <source>] @0.1
    clear/empty [off/out] <source> [off] | uncover/free <source>
wish -> TakeOff: <things> [<should>] [taken/come] off [of] <source>
    nothing [<should>] <source=location> | <source> [<should>] empty/clear/cleared/uncovered
order -> Spare:
    leave/keep <things> <untouched> @-0.3
    (leave out | skip/ignore/forget/spare | never mind) <things> @-0.3
    <things> [<should>] stay/stays/remain/remains [<untouched>] @-0.3
    <things> (is/are not to | must/should/does/do not) (move | be moved/touched) @-0.3
    leave <things> @0.3
aside -> Spare: <things=sparing>
    not <things> , @0.5
adjunct -> Spare: <things=sparing> @-0.3
    (instead of | rather than | <except>) <things=either> @0.9
sparing:
    (<do_not> | without) touch/move/disturb/use/include/knock/bump/hit/nudge/shift [over/into]
        (<things=either> | <things=landmark>) [over] @-0.5
    (mind/avoid/watch | watch out for | careful of/with | (keep/stay/steer) [well]
        (clear/away/out/off) [of/from] | hands off | <do_not> go near/over) (<things=either>
        | <things=landmark>)
untouched: alone/be/out/put/there/still/untouched/unmoved/behind | out of it | in place | as is
    [right] where/as it/they is/are

# Undoing and turning stacks.
order -> Rearrange("unstack"):
    (unstack/destack/dismantle/disassemble/demolish/flatten/unpile/topple | un stack)
        [<things>] @-0.3
    take/break/pull/tear/knock (apart/down <things> | <things> apart/down/over) @-0.3
    break/split (up <things> | <things> up) | (undo | get rid of) <det> stack/tower @-0.3
    no [more] stacks/towers | separate/deconstruct/level/collapse <things>
    take/get <things> off (each other | one another) @-0.3
wish -> Rearrange("unstack"):
    <things> [<should>] (unstacked/dismantled | taken apart/down) | nothing [<should>] stacked
adjunct -> Say(): so [that] they are all [back] on <table> [again]
inverted: upside down | the other way up/round/around | in [the] reverse/reversed/opposite [order]
    on its head | back to front
order -> Rearrange("reverse"):
    reverse/invert/flip [[the/its/their] [stacking] order [of/in]] [<things>] [over/around/order
        | <inverted> | so [that] they are <inverted>] [top to bottom | bottom to top] @-0.3
    (turn/rebuild/restack/make/build/do/redo/stack | <put>) <things> [back/again] [but]
        <inverted> @-0.3
    turn <things> over/around | rebuild <things> backwards
wish -> Rearrange("reverse"):
    (the order [of <things>] | <things>) [<should> | but] (reversed/flipped/inverted | <inverted>)
adjunct: so [that] <mention> (is [now] | ends up) (on top | at/on the top/bottom)
swap: swap/switch/exchange/trade/interchange/transpose
spots: places/positions/spots/locations/sides/place/position/around/over/round
order -> Rearrange("swap"):
    <swap> [[the] <spots> [of]] <things> [<spots> | back | with each other]
    [have/make/let/can] <things> [<should>] (<swap> | change) [<spots>]
order -> swap:
    <swap> [[the] <spots> of] <parts+=things> [<spots>] with/for <parts+=things>
    [have/make/let] <parts+=things> [<should>] (<swap> | change) [<spots>] with <parts+=things>
    <put> <parts+=things> where <parts+=things> is and vice versa
wish -> Rearrange("swap"): <things> [<should>] swapped/switched/exchanged [<spots>]
order -> Rearrange("stand"): stand/set/put/turn <things> [back] up/upright | stand up <things> @-0.2

# Again, and as it was.
order -> Repeat:
    (do/repeat (it/that | the same [thing]) [again] with/for/to | same [thing/again/goes] with/for)
        <things>
    [<put> it | keep going] (<offset=more> | more/further/farther) [<same_way>] @0.3
    [<put> it | keep going] <offset=so_far> <same_way> @0.3
    [<put> <things>] <offset=same_amount> @0.3
order -> Repeat(opposite=True): [<put> it | do it] [the] other way/direction [round/around]
bare_order -> Repeat: <things> (too/also/next | as well) | then <things> @1.5
utterance -> Repeat: [<lead> | what about] <things> [<tail>] @1.2
more -> Offset:
    <amount=extent> more/further/farther | another (<amount=length> | <amount=bare_number>)
so_far -> Offset: <amount=length>
same_amount -> Offset: <heading> [by] the same amount/distance | the same amount/distance <heading>
order -> restore():
    start over/again | reset/restore <table> | [go] back to the start/beginning @0.2
    restore the original/starting layout/arrangement
order -> restore:
    [restore/recall/load/do/make/build/rebuild/recreate/arrange/show | set/lay up/out | bring back
        | go/get/switch [back] to | <put> (<_=things> | <table>) [back] to/as/like/in/into | <want>
        | set <table> [up] for] [<det> | a] [arrangement/layout [called/named]] <name=arrangement>
        [arrangement/layout/setup]
order -> Cannot(ONLY_PICK_AND_PLACE):
    throw/toss/hurl/fling/smash/crush/break/squash/paint/slice/juggle/pour/roll/tilt/shake/delete
        /tip <_=things> [<any>] @2
order -> Cannot(NO_ROTATING): rotate/spin/twist/turn/swivel <_=things> [<any>] @1
order -> Cannot(NO_HANDOVER): (<put> | take) <_=description> [over] to/in/into <_=place>
order -> Cannot(NAME_THE_TOP): make <_=things> [<_=a_bit>] taller/higher/shorter/lower/bigger/longer
order -> Cannot(NO_SUCH_SHAPE):
    (<make> | spell/write/draw | <arrange> <_=things> in/into/as) [a/an/the] [<_=neat>]
        (pyramid/bridge/arch/wall/house/letter/word/number/heart/star/smiley/staircase/cross
        | <word> shape) [<any>] @0.5

# The hand.
hand: [<det>] ([robot/robots] hand/gripper/arm/claw/tool/wrist | end effector)
grip: [<det>] gripper/grippers/hand/claw/fingers/jaws/grip
order -> MoveHand:
    (<put> | hover/hold/raise/jog/swing/float/lift/take) <hand> [so [that] it is/hovers] [hovering]
        <where> @-0.2
    <hand> go/move <where> | point/look [<hand>] at/to <where=source>
    hover [<hand>] on <where=source>
    (go/move | <put> <hand>) to <where=source> @0.1
    <where=lifting>
order -> MoveHand(implied=True): go/move/jog/hover/come/reach <where> @0.2
wish -> MoveHand: <hand> [<should>] [<placed> | hovering] <where>
fact -> MoveHand: <hand> is <where>
lifting -> By: <offsets+=lift>
lift -> Offset: <heading=raising> (<hand> [up/down] [<amount=extent>] | <amount=extent>)
order -> lifted: <heading=raising> [up] <things> [up/down] <amount=extent> [off <table>]
raising -> "up": raise/lift/elevate
raising -> "down": lower/drop
home: [back] home | out of the way | back to where it/you started
    [back] to [<det> | its] home/rest/resting/ready/start/starting/neutral [position/pose]
order -> MoveHand(Implied("start")):
    (<put> | retract/reset) <hand> <home> | <hand> [go] <home> @-0.3
    home/retract/reset/park/rest <hand> @-0.3
    go/return/move <home> | retract @0.8
order -> gripper("open"):
    open [up] [<grip> | it/them] [back] [up/wide | <fully>] | let go | release
    release/unclench/spread/loosen <grip> | <grip> [<should> | is] open/opened
order -> gripper("closed"):
    close/shut/clench/squeeze/pinch [up] [<grip> | it/them] [up/tight/shut/together | <fully>]
    make a fist
    <grip> [<should> | is] close/closed/shut | grip
fully: fully/completely | all the way | right up | as far as it goes
order -> gripper("open", "closed"): open and [then] close <grip>

# Towers, lines and other patterns.
neat:
    (straight/neat/single/big/tall/tidy/little/long/small/new/even/regular/perfect/nice
        | evenly spaced) [<neat>]
figure -> "tower": [vertical] tower/stack/pile | totem [pole] | snowman | traffic light
figure -> "line": line/queue/lineup
figure -> "row": [horizontal] row | horizontal line
figure -> "column": [vertical] column | vertical line
figure -> "grid": grid/square/rectangle/matrix/array
figure -> "circle": circle/ring/triangle/hexagon/pentagon
shape -> Form:
    [a/an/one/the] [<neat>] [<details+=height>] <name=figure> [shape/pattern/formation/layout]
shape -> Form("grid"): [a/an] [<neat>] [grid/square/rectangle [of/with]] <details+=cells>
        [grid/square/rectangle/matrix/array/pattern]
height -> Measures: <count> (high/tall/storey/story/level/tier/layer | <_=noun>)
cells -> Measures:
    <rows=count> by/x <columns=count> | <columns=count> columns [of <rows=count>]
    <rows=count> [<neat>] rows [of <columns=count> | and <columns=count> columns]
formation: (in/into/as | in to) <shape>
formation -> Form("grid"): <details+=cells> [in a grid/square/rectangle]
formation -> Form("tower"):
    stacked/piled [up] | [stacked] (on top of | on) (each other | one another)
    one on [top of] (the other | another)
formation -> Form("line"): lined up | aligned | in single file
formation -> Form("corners"):
    [one] <in> (each/every | a different/separate | its/their own) corner/corners [of <table>]
    <in> [the] [four/4/different/separate/opposite] corners [of <table>] [one (each | in each
        | per corner)]
    one per corner | a corner (each | of their/its own) | their/its own corner/corners
formation -> Form("together"): [close] together | (close to | near) (each other | one another)
formation -> Form("abreast"): side by side | (next to | beside) (each other | one another)
formation -> Form("apart"): apart | [spread] out | away from (each other | one another)
formation -> Form("by_shape"): by/into shape/shapes/type/kind/groups
formation -> Form("by_color"): by colour/color
builder -> Form("tower"): stack/pile/restack/tower/heap [up]
builder -> Form("line"): line/queue [up] | align | lineup
builder -> Form("together"): gather/group/collect/cluster/bunch [up]
builder -> Form("apart"): spread/scatter/space [out]
arrange: <put> | arrange/rearrange/organise/organize/sort/order/form/make/turn/build/give
    stack/pile/line/spread/gather/group/distribute/space/separate/split
make: (make/build/form/create/construct/assemble/do/arrange | set/put up) [me/us]
    give me | make it/that | <want>
using: of/from/with/using | that goes/reads | out of | made [out] of/from
order -> Build:
    <form=builder> (<things> [back] [up/out/together] [again] [<details+=details>]
        | <details+=details>) @-0.2
    <arrange> [out/up] <things> [back] [up/out] [<details+=setting>] <form=formation>
        [<details+=details>] @-0.2
    <make> <form=shape> [<details+=setting>] [<using>] <things> [<details+=details>] @-0.2
    (use/take <things> to/and | using/with/from <things>) <make> <form=shape>
        [<details+=details>] @-0.2
    <arrange> <things> ((to | so [that] they) make/form <form=shape> | so [that] they are
        <form=formation>) [<details+=details>] @-0.2
    make <things> [form] <form=shape> [<details+=details>] @0.1
    <make> <form=shape> [<details+=details>] @0.1
wish -> Build:
    <form=shape> (<details+=details> | [<details+=setting>] <using> <things>
        [<details+=details>]) @0.3
    <things> [<should> | [each/all] need/needs/get/gets] [all] [<placed>] [<details+=setting>]
        <form=formation> [<details+=details>]
    <things> <should> [form/make] <form=shape> [<details+=details>]
frame -> Build: <things=those> <form=formation> [and] then @-1
fact -> Build:
    <things> (is/are/were [all] [<placed>] <form=formation> | form/make <form=shape>)
        [<details+=details>]
order -> Build(Form("row")):
    (arrange/sort/order/organise/organize/rank | <put>) <things> <details+=ordering>
        [<details+=details>] @0.5
order -> Build(Form("tower"), things=EVERYTHING):
    <make> the tallest/highest/biggest [possible] tower/stack [possible | [that] you can] [<using>
        <things>]
order -> Build(Form("grid"), EVERYTHING):
    tidy/neaten/straighten/clean (up [<table> | everything] | (<table> | everything) [up])
wish -> stacked_as_told: [[the] order (is | <should>)] <details+=details> @0.8
order -> in_order:
    <order=ordering> (<want> | it goes/is | it <should> | stack/put | make it) <things>
order: (use <mention> as/for the base/bottom/foundation | start/begin with <mention>
        [at/on/as the base/bottom]) @1
order -> one_in_each_corner:
    <put> <things=description> in/on/at/into each/every corner [of <table>] @-1
order -> Put: <arrange> <things> [one each] <in> the [two] <where=corners>
corners -> Corners: <depth> corners
order -> separated: separate/split <parts+=things> from <parts+=things>
order -> ring:
    <arrange> <things> [in a circle/ring] around/round <mark> | surround/circle <mark> with <things>
    <make> a circle/ring <using> <things> around/round <mark>
fragment: <shape> | <formation> @0.2
details:
    [and/but] [with/using | so [that]] <setting> [<details>]
    (, | [and/but] (with/using | so [that]) | and/but) <slot> [<details>]
    <slot> [<details>] @1.5
setting: <spot> | <ordering> @0.1
setting -> Without: <except> <things=either> @0.2
setting -> Measures:
    [spaced] <spacing=length> apart | spaced <spacing=length> | equally spaced | across <table>
    [a] [spacing of] <spacing=length> (spacing | between them/centres/centers)
is: is/are/goes/go/sits/comes | should be/go | ends/end up | going
slot -> Slot:
    [then/finally] [put/add] <things> [<is>] <slot=layer> | <slot=starting> <things>
    [then] <slot=layer> [is/goes/comes] <things> @0.8
    (then/next/finally [comes] | followed by | after that) <things> @0.1
    , <things=list> @0.6
    <things=list> @1.5
    [then] <things> [<is>] (on/above/after | on top of) <after=things> @0.8
starting -> "first": starting/beginning/start with/from
starting -> "last": ending/finishing/end/finish with
layer -> "bottom": on/at/as [the] [very] bottom/base | underneath/lowest/bottom/below
layer -> "top": on/at [the] [very] top | highest/top | up top | to top it off
layer -> "next": next/second/third | (on/above/after/over | on top of) that/it
layer -> "middle": in the middle/centre/center | in between | middle
layer -> "first": first
layer -> "last": last | at the end | to finish
layer: on/at/in [the] [far] <side> [end/side]
ordering -> Ordering:
    [going/running/ordered/sorted] [in order] [from] [the] <first=end> (to | up/down [to]) [the]
        [<_=end>]
    [the] <first=end> first | starting/going from the <first=end> [up/down]
    from the <first=end> upwards/downwards
end: <side> | <level>
end -> "big": big/biggest/large/largest/tallest
end -> "small": small/smallest/little/shortest
ordering -> Ordering("listed"): in [that/this/the] [following/same] order
ordering -> Ordering("any"):
    [in] any/whatever order [you like/want | is fine] | however you like/want
    [the] order does not matter
ordering -> Ordering("reversed"): in [the] reverse/opposite [order] | the other way round/around/up
ordering -> Ordering("big"): by size/height | in (size order | order of size | descending order)
ordering -> Ordering("small"): in (ascending order | order of increasing size) | by increasing size
ordering -> Ordering("name"): alphabetically | in alphabetical order | by name
ordering -> Ordering("color"): in rainbow/colour/color order | like a/the rainbow
summons: <want> <wish>
"""
