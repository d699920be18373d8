"""How people single out objects. Colours, ranks, relations and groups compose freely."""

RULES = """
det: the/that/this/those/these/my/your/our
how_many -> "the": <det> [only/single/one/same/very] @0.01
how_many -> "any": a/an/any/some/either @0.1
how_many -> "all": (all | every [single] [one] | each [one] | every last one) [of] [<det>]
other -> True: other/remaining/leftover | rest of <det>
two -> 2: both [of] [<det>] | <det> pair/couple of

things: <list>
things -> Except: <things=list> <except> <excluded=either> @0.1
either: <list>
either -> Listed: <parts+=thing> or/nor <parts+=either>
except:
    [all [of them]] (except [for] | but [not] | bar | apart from) | [and] not | apart/aside from
    other than | besides
    excluding
    minus
    bar | save [for] | with the exception of | leaving out | skipping | not counting/including
    without
list: <thing>
list -> adjacent:
    <first=plain_thing> and <second=plain_thing> [<posture>] <_=pairing> [<filters+=clauses>] @-0.5
list -> Listed: [both] <parts+=thing> <parts+=more_things> @0.2
more_things:
    (, | [and] then | and/plus | as well as | along/together with | followed by) <thing>
        [<more_things>] @0.1
list -> Listed: <parts+=color_word> ~ <parts+=color_words> @0.6
color_words: <color_word> [~ <color_words>] @0.2
color_word -> Description: <filters+=attribute>
thing:
    <description> | <pronoun> | <group>
    the [<_=word>] <oops> <thing> @0.5

description -> Description:
    [<quantity=how_many>] [<other>] [<count>] [<other>] [<filters+=adjectives> ~] <noun>
        [<filters+=clauses>]
    <det> <filters+=adjectives> ~ <count> [<filters+=adjectives> ~] [<noun>] [<filters+=clauses>]
    <count=two> [<other>] [<filters+=adjectives> ~] <noun> [<filters+=clauses>] @-0.1
    [<quantity=how_many>] [<other>] [<filters+=rank> ~] <filters+=attribute>
        [<filters+=clauses>] @0.6
    <det> (<other> | [<other>] <filters+=adjectives>) [<filters+=clauses>] @1.2
    <det> [<other>] <count> [~ <filters+=clauses>] @0.9
    <det> [<other>] <count> <filters+=clauses> | <det> <other> <count> @0.3
    the [<filters+=adjectives> ~] <noun> ~ <filters+=relative> [<filters+=clauses>] @0.3
    (whichever/whatever [<filters+=adjectives> ~] <noun> | what/whichever/whatever) ~
        (<filters+=relative> | <filters+=being>) [<filters+=clauses>] @0.3
    [<det>] (<other> | [<count>] <filters+=adjectives>) [<noun>] [<filters+=clauses>] <of>
        <among=whole> [<filters+=afterthought>] @0.2
    <det> [<count>] <noun> [<filters+=clauses>] <of> <among=whole> [<filters+=clauses>] @0.4
    whichever [one] <of> <among=whole> (<filters+=relative> | <filters+=being>) [<filters+=clauses>]
    <of> <among=whole> [,] <det> [<filters+=adjectives> ~] <noun> [<filters+=clauses>] @0.5
    <det> <filters+=from_end> | <filters+=end_word> @2.5
description -> Description(quantity="any"):
    ([any/either] <count> | any/either) of <among=whole> @0.05
description -> Description(quantity="any", other=True):
    another ([<filters+=adjectives> ~] <noun> | <filters+=attribute>) [<filters+=clauses>]
description -> Description(other=True): the next <noun> <filters+=onward_from> [along/over]
onward_from -> Rank("near", Vacated()): ~ | ,
description -> Description(THINGS):
    (everything | all [of it] | it all | the [whole] lot | whatever/anything) [<other=else>]
        [<filters+=adjectives>] [<filters+=clauses>] @0.2
    [all [of]] <other=the_rest> [<filters+=clauses>]
    [all [of]] <other=the_rest> of <among=whole> | all [of] <among=group> @0.2
description -> each_color: [all [of]] [the] <colors+=attribute> <colors+=more_colors> <noun> @-0.2
more_colors: [and [the] | then] <attribute> [<more_colors>] @0.3
description -> ranked_by:
    <det> <rank=superlative> [<filters+=adjectives> ~] <noun> <mark=measured_from>
        [<filters+=clauses>]
    <det> <rank=superlative> [<noun>] of <among=whole> <mark=measured_from>
description -> counted:
    [<det>] <nth=position> [<filters+=adjectives> ~] [<noun>] [along/in] [<filters+=clauses>]
        <rank=counting> [<of> <among=whole>] [<filters+=clauses>] @-0.1
    <det> <nth=position> [<noun>] <of> <among=whole> <rank=counting>
description -> refined:
    <things=plain_thing> , [i mean | that is | it is | specifically/namely] <filters+=apposition>
        [i mean] @0.3
    <things=plain_thing> , <filters+=relative> [<filters+=clauses>] @0.3
    <things=plain_thing> , <filters+=nearest> , @0.8
short_thing -> Description: [<quantity=how_many>] [<filters+=adjectives> ~] <noun>
plain_thing -> Description:
    [<quantity=how_many>] [<other>] [<count>] [<filters+=adjectives> ~] <noun> [<filters+=clauses>]
apposition:
    the [<adjectives> ~] one/ones [<clauses>] [, <apposition>] | the <_=count> <clauses>
    the [very] <rank> | the <position_from> | the other [one]
    not <negated> [(, | but) <apposition>]
negated -> excluding: <things=either>
afterthought: <clauses> @0.35
else -> True: else
the_rest -> True: the rest [of them] | [the] others | the remainder | what is left
of: of/among/amongst | out of | from [among]
whole: <group> @0.1
whole -> Pronoun(many=True): it @0.5
whole -> several: <things=list> @0.1

pronoun -> IT: it | that/this | that/this [same] one | the same one @-0.1
pronoun -> Pronoun(many=True):
    them/they/those/these/em/both [both] | both of them/those/these @0.1
    (those/these/the/all | all [of] the/those/these) <count> [of them] @0.1
pronoun -> Pronoun(many=True, or_all=True):
    them/they/those/these/em all | all/each [of] them/those/these

# Before the noun.
adjectives: <adjective> [[and] ~ <adjectives>] | <_=adjective> <oops> <adjectives> @0.1
adjective:
    <attribute> [coloured/colored] | <rank> | <state> | light/dark/bright/pale <attribute> @0.1
adjective -> Not: non <test=attribute>
adjective -> AnyOf: <tests+=attribute> or <tests+=attribute> @3
adjective -> Region: <name=a_corner> [corner] @0.1
adjective -> nth: <nth=ordinal> [most] <rank>
adjective -> Rank("end"): end/outer/outermost/outside
rank -> Rank: <scale> @0.1
superlative -> Rank: <scale=nearness>
superlative -> nth: <nth=ordinal> <rank=superlative>
superlative -> Rank("near", nth=2): next nearest/closest
measured_from: [away] to/from <mark>
nearness -> "near": nearest/closest/nearer/closer
nearness -> "far": farthest/furthest/farther/further | most distant
scale: <nearness>
scale -> "left":
    left [hand] | leftmost | left most | far/furthest/farthest left | west/western/westernmost
scale -> "right":
    right [hand] | rightmost | right most | far/furthest/farthest right | east/eastern/easternmost
scale -> "front": front/frontmost/foremost/near/south/southern/southernmost | front most
scale -> "back":
    back/rear/backmost/rearmost/hindmost/far/north/northern/northernmost | back/rear most
scale -> "middle": middle/centre/center/central/inner
scale -> "top": top/topmost/upper/uppermost/highest | top most
scale -> "bottom": bottom/bottommost/lower/lowest/base
scale -> "big":
    big/bigger/biggest/large/larger/largest/huge/tall/taller/tallest/heavy/heavier/heaviest
    wide/wider/widest/fat/chunky/giant/long/longer/longest
scale -> "small":
    small/smaller/smallest/little/littlest/tiny/tiniest/short/shorter/shortest/lightest
scale -> "medium": medium/mid [size/sized] | middle size/sized
end_word -> Rank("top"): top
end_word -> Rank("bottom"): bottom
state -> State("stacked"): stacked [up]
state -> Not(State("stacked")): loose/unstacked/free
state -> State("covered"): covered/buried
state -> State("fallen"): fallen/toppled/tipped/knocked [over] | lying [down] | on its side
state -> Not(State("fallen")): upright | standing up
state -> State("alone"): lone/lonely/solitary/isolated/stray/odd/separate/outlying/single/standalone
state -> State("paired"): adjacent/neighbouring/neighboring/touching @0.5

# After the noun.
clauses: ~ <clause> [<further_clauses>] | ~ <clause> , and (<relative> | <being>) [<clauses>]
clause:
    <relative> | [<posture>] (<nearest> | <company>) @0.4
    [<posture>] <location> @0.9
    [<posture>] <state> @1.1
    from <source> @1.6
    not <denied> @1
clause -> Kind(""): there/here | over there | [that] you [can] see | [that] you have @1.5
    [that] i (want/need/mean | am after | am talking about | have in mind) @0.5
denied -> Not: <test=location> | <test=nearest> | <test=company>
posture: sitting/standing/lying/resting/located/placed/parked/tucked/stuck/sat/wedged/sandwiched
        /squeezed/positioned/hiding/hidden [away]
copula:
    is/are [now/still] [<posture>] | sits/sit/stands/stand/lies/lie/rests/rest
# Without "that", "the ball is alone" would name a thing, and "on the left" would then move it.
relative:
    that/which <being> | [that] you can see <predicate>
    that/which is/are neither <neither> nor <neither>
    that/which <having> | whose <neighbour_is>
relative -> Not: that/which does/do not <test=having>
being: <copula> <predicate> [and [<copula>] <predicate>]
being -> Not:
    (is/are not [<posture>] | does/do not sit/stand/lie) <test=predicate>
    is/are not (touching | next to) or <test=predicate>
relative -> State("held"):
    [that/which] you (are holding/carrying | have [got] | have picked up) @-0.1
relative -> State("moved"):
    [that/which] you [have] [last] (moved/placed/touched | put down [there] | picked up)
        [last/before]
neither -> Not: <test=predicate>
neighbour_is -> Beside: [nearest/closest] neighbour/neighbor is <mark>
predicate:
    [<posture>] <location> | <state> | <nearest> | <company> | [a/an] <attribute> | [a/an] <noun>
    the <rank> [one] @0.2
    <rank> @1.5
    the [<adjectives> ~] one/ones <clauses> | [a/an/the] <adjectives> ~ <noun> [<clauses>] @0.2
    stacked <location>
nearest -> Rank:
    [the] <scale=nearness> [one | of all] [away] [to/from] <landmark=mark> [than the other/others
        [one]]
    [the] <scale=nearness> [one] @0.5
nearest -> nth: [the] <nth=ordinal> <rank=nearest>
nearest -> Rank("far", VIEWER): [the] furthest/farthest [one] away @0.2
nearest -> Rank:
    [the] (furthest/farthest/further/farther/most | all the way | right | way) [over/out]
        [to/on/at/toward/towards the] <scale=side> [than the (others/rest
        | other [<_=plural_kind>])] @-0.2
    at/on the (far/very/extreme <scale=side> [end/side/edge] | <scale=side> [hand] end) @-0.2
nearest -> Rank("top"): on/at [the] [very] top | highest [up] | up top
nearest -> Rank("bottom"): on/at the [very] bottom | on bottom | underneath | lowest [down]
nearest -> Rank("middle"): in/at the middle/centre/center | in between @-0.2
nearest -> Rank("end"): at/on the/either/each/both [two] [outer/far/very] end/ends
nearest -> Rank: (on/at/to/toward/towards the/my | in [the]) <scale=side> @0.1
nearest: <position_from>
position_from -> counted_from: [the] <nth=position> [one] [along/in] <rank=counting>
from_end -> counted_from: <nth=position> <rank=counting>
position: <ordinal>
position -> -1: last
position -> -2: second [to] last | next to last | last but one | penultimate
counting -> Rank:
    [counting/going/starting/reading | if/when you count] (from [the/my] <scale=side>
        [end/side/edge] [to [the] <_=side>] | <scale=side> to <_=side>)
    [counting] from the <scale=level> [up/down] | on the <scale=side> @0.2
counting -> Rank("near"): [counting] [away] from <landmark=mark> @0.1
level -> "top": top
level -> "bottom": bottom

# By its company.
company -> State("alone"):
    [all/off] (alone | by itself/themselves | on/by its/their own/lonesome) | [off/out] on its own
    (apart/away/separate/isolated/off) [from (the others/rest/group | everything [else]
        | all the others | the other <_=plural_kind>)]
    with (no neighbours/neighbors | nothing [else] <by_it>)
    (far/well away/apart | far/furthest/farthest [away]) from (the others/rest | everything [else]
        | all the others) @-0.5
plural_kind: [<attribute>] <noun>
company -> State("paired"): <pairing> @0.2
pairing: [close/right] together | side by side | (next/close to | beside/touching/near)
        (each other | one another) @0.2
company: with <has> | <likeness>
has -> Not(State("alone")): neighbours/neighbors | company | others/something [else] <by_it>
company -> Among:
    (in/within/inside/from | part/one of | a member of | belonging to) <things=group> @-0.3
having: (has/have [got] | is got) <has>
having -> Beside: (touches/touch/neighbours/borders/adjoins) <mark>
having -> Among: (belongs/belong to | forms/makes part of) <things=group>
has -> Under: <mark=things> [<posture>] (on top [of it/them] | on/above it/them)
has -> On: <mark=things> [<posture>] (under/underneath/beneath/below) [it/them]
has -> Not(State("covered")): nothing [<posture>] (on top [of it/them] | on it/them)
has -> State("alone"): no neighbours/neighbors | nothing [else] <by_it>
has -> Beside: <mark> [<posture>] [right] <by_it> | <mark> (as/for a/its neighbour/neighbor)
has -> having:
    <mark> [<posture>] [right/immediately] (<direction=relation> it | <direction=its_side>)
has -> Between: <marks+=things> on (either/each side | both sides) [of it]
has -> Not: no <test=lacking>
lacking -> Beside: <mark=description> <by_it>
has: <has_one> and <has> @0.2
has_one -> having: <mark> [right/immediately] (<direction=relation> it | <direction=its_side>)
by_it: (next/close to | beside/near/by/around/touching/alongside) it/them | nearby | next door
its_side: on/to/at (its/the/their) <side> [side] | in <side> | <behind>
behind -> "back": behind
likeness -> Like:
    [of/in] the same <respect=aspect> as <things=mark> | <respect=comparison> than <things>
    <respect=level_with> with <things=mark>
aspect: <property>
aspect -> "row": row
aspect -> "column": column
aspect -> "line": line
comparison -> "bigger": bigger/larger/taller
comparison -> "smaller": smaller/shorter
level_with -> "line": in line | lined up | aligned | level

# Stacks, rows and clusters.
group -> Group:
    [<det> | a | <that>] [whole/entire/same/little] [<filters+=adjectives> ~] <form> [of <count>]
        [[made [up]] of <members=contents>] [<filters+=clauses>] @0.15
    [<det> | all/both [the] | every] [<filters+=adjectives> ~] <form=forms> <many>
        [<filters+=clauses>]
    [<det> | a | <that>] [<filters+=adjectives> ~] <form=pair> <count=pair_of> [of
        <members=contents>] [<filters+=clauses>] @0.1
group -> grouped:
    <things=plain_thing> [that/which are | that/which [form/make]] [<posture>] <form=together>
        [<filters+=clauses>]
that -> True: that/this @-0.1
many -> True: ~ | ,
contents -> Description: [<det>] [<count>] [<filters+=adjectives> ~] <noun> | <filters+=attribute>
contents: <list> @1
form -> "stack": stack/tower/pile
form -> "row": row/line/column/string/queue
form -> "group": group/cluster/bunch/clump/huddle/set/lot/collection/crowd/patch @0.1
    square/block/grid @1.5
group -> Group("group"):
    [<det> | a] [little] square/block/grid of (<count> | <members=contents>)
        [<filters+=clauses>] @-0.3
forms -> "stack": stacks/towers/piles
pair -> "group": pair/couple/duo
pair_of -> 2: ~ | ,
together -> "row": in a/the [neat/straight] row/line/column | lined up
together -> "group":
    (bunched/grouped/clustered/huddled/packed) [up/together] | in a group/cluster/bunch/clump
clause -> Among:
    (with/containing | that has/contains) <things> (in it | [on top | at the bottom]) @1.3

# What later words go back to.
scene -> Mention:
    (there is/are | [can/do] [you] see | you can/will/should see | i can see | i/we/you have [got]
        | [i am | we are] look at/for | find/notice/spot/consider/locate | focus on | you know
        | as for | take a look at | see how there is/are) <things> [<facts+=together_fact>]
        [<facts+=of_them>] [, over <facts+=location>] @-0.3
    there is/are <things> , <facts+=location> @-0.3
    <things> <facts+=being> [, <facts+=predicate>] @1
    <things> <facts+=having> @1
    <things> are (the wrong way round/around | in the wrong places/order | mixed up) @0.5
    (the <_=noun> [that] i (want/need/mean | am after) is | i am (after | talking about
        | interested in)) <things> @0.3
    [over] <facts+=location> [there] (is/are/sits/stands | you have | you will see/find)
        <things> [<facts+=of_them>] @0.5
aside -> Mention(topic=True):
    (<of> | in/within/inside) <things=whole> , @0.5
    <things> , @1.3
frame -> Mention(topic=True): (<of> | in/within) <things=whole> @1.5
    <things=those_there> , @-0.5
those_there -> grouped: <things=those> [<posture>] <form=together> [<filters+=clauses>]
those -> Description: those/these [<count>] [<filters+=adjectives> ~] <noun>
together_fact -> Kind(""): on <table> | here/there
of_them -> Kind(""): , <_=pronoun> (<_=pairing> | <_=together>) @-0.5
adjunct -> Specify: , [i mean | that is] <things=the_one> [i mean] @0.5
the_one -> Description: the [<filters+=adjectives> ~] <noun> [<filters+=clauses>]
fragment: <things> | <landmark>
fragment -> Description: to/from <filters+=from_whom> @0.2
from_whom -> Rank("near"): <landmark=person>
acts -> about: [<lead>] <things> , [<lead>] <order> [<tail>] [<rest+=rest>] @-0.8
scene -> Mention:
    i am/was (looking at | thinking of) <things> | (we are | you are) looking at <things>
    i am [<_=a_bit>] worried/concerned/thinking about <things> | i can not reach/get [to] <things>
description -> Description(filters=(State("alone"),)): the (loner/straggler/outlier | odd one out)
        [<of> <among=whole>]
description -> neighbour: <mark=its> [<filters+=adjectives> ~] neighbour/neighbor
plain_thing -> Description:
    [<quantity=how_many>] [<filters+=rank> ~] <filters+=attribute> | <det> <count> @0.6
frame -> Spare: (<except> | leaving/keeping) <things=either> [<untouched>] , @0.5
thing -> restated: <old=description> <oops> <new=thing> @0.2
company -> State("alone"):
    (nowhere near | not (with/near/by/among/beside | next/close to) | [well] apart/away from
        | clear of) (the/any [of the] others/rest | the/any other <_=plural_kind> | anything [else]
        | its fellows) @-0.8
    [out] in the open | in isolation | without [any] neighbours/neighbors/company | in no group
company -> Not(State("alone")): with/among the others/rest | in company @-0.5
company -> excluding: outside [of] <things=group>
company -> Not: nowhere near <test=next_door> | far [away] from <test=next_door> @0.5
next_door -> Beside: <mark>
plural_kind: <attribute>
description -> Description: (its/their | the) <filters+=far_end> @0.8
far_end -> Rank: <scale=side> [hand] end [one]
scene -> Mention:
    <things=group> (goes/reads/runs/is/has | consists of | is made [up] of) <_=list> @0.5
    <things=arranged> | (i mean | i am thinking of | remember) <things> @0.3
arranged -> grouped:
    <things=plain_thing> (are/sit/stand | form/make) [<posture>] <form=together>
        [<filters+=clauses>]
together -> "row": a row/line/column | side by side @0.5
together -> "group": a group/cluster/square/block | in a square/block/pair | [close] together @0.5
adjunct -> Correct(Contact()):
    so [that] (they | the two [cubes/blocks]) (are touching | touch/meet) | touching [it] @-0.3
    [right] up against it | (with no | without a | leaving no) gap [between them]
    in contact [with it]
clause -> Region: at/in/on its/their <name=a_corner> [corner] @0.5
apposition: [the] <adjectives> ~ one <in_group> @0.2
in_group -> Among: of/in/from <things=group>
company -> Like("diagonal"):
    diagonally (opposite | across from | next to) <things> | diagonal to <things>
scene -> Mention: <things> <facts+=having> and <facts+=having> @1
further_clauses: and/but (<clauses> | <being>) | <clauses> @0.3
nearest -> RankIn: [right/dead/smack/bang/slap] [bang] <rank=place_in> of <whole> @-0.5
place_in -> Rank("middle"): in/at the [very/dead] middle/centre/center/heart
place_in -> Rank("end"): at/on the/either/each/both [two] end/ends
nearest -> Rank("middle"): right/dead/smack/bang/slap [bang] in/at the middle/centre/center
scene -> Mention(topic=True, loosely=True):
    <things=short_group> (run/stretch/make/form/sit/stand/lie/are/go/extend) <any> [and <any>] @2
short_group -> Description: [the] <count> [<filters+=adjectives> ~] <noun>
aside -> Spare: (not/neither | it is not) <things=ruled_out> , @-0.3
ruled_out -> Listed:
    <parts+=thing> (and/but not | nor/or | , not) <parts+=thing> [(and not | nor/or) <parts+=thing>]
description -> Description(other=True):
    the [<filters+=adjectives> ~] <noun> [that/which] (is/are left [over] | remains/remain
        | left over) @0.3
has -> State("alone"): no other <_=noun> <by_it> | no <_=noun> [anywhere] <by_it> @-0.2
predicate -> State("alone"): the (odd one out | loner/straggler/outlier)
company -> State("alone"): furthest/farthest [away] from any other <_=noun> @-0.5
nearest -> RankIn(Rank("middle")): (halfway/midway | half way) along/down/up <whole>
has -> Between: <marks+=things> [both] (in front [of it] and behind [it] | to its left and right)
clause -> Kind(""): (going/running/stretching/pointing) (away from me/us | toward/towards me/us/you
        | across/along [<table>] | [from] <_=side> to <_=side>) @0.5
scene -> Mention:
    [over] <facts+=location> , <facts+=location> [,] (there is/are | you have [got]) <things> @0.5
    <things=plain_thing> (are/is | sit/sits) [all] <facts+=company> @0.9
reply -> Answer: <value=just_a_rank> @0.3
just_a_rank -> Description: <filters+=rank> | <filters+=nearest>
pairing: paired [up] | as a pair
clause -> Among: from <things=that_lot> @0.3
that_lot -> Pronoun(many=True): there
scene -> Mention: [over] <facts+=location> it goes/reads <things> @0.5
"""
