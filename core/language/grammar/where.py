"""How people say where on the table something is, or should go."""

RULES = """
table:
    [the/this] table/tabletop/bench/desk/surface/workbench/workspace | the table top/surface
landmark: [<det>] <table_name> [spot/position/area/zone]
mark: <things> | <landmark> | <person> @0.05
mark -> RegionMark: the <region> @0.3
person -> VIEWER: me/us | the camera/viewer | where i am [standing/sitting] | my side [of the table]
person -> ROBOT: you/yourself | the/your (arm/robot/base | robot arm/base | arms/robots base/foot)
    the base/foot of the arm/robot
exactly: <emphasis> [<exactly>]
emphasis:
    right/straight/somewhere/roughly/immediately/back/over/up/bang/smack/flat/anywhere/snug/about
        /way/slap/dab/again/centrally/in/round/around/along/due/hard/flush/tight/square/dead/down
        /out/off/away/across @0.15
    all the way | by itself | on its own | a little/bit | slightly @0.15
in: at/to/on/onto/in/into/inside/within | on/in to | inside of
side -> "left": left [hand] | west/western
side -> "right": right [hand] | east/eastern
side -> "front": front/forward/south/southern
side -> "back": back/rear/north/northern
across -> "left": left [hand] | west
across -> "right": right [hand] | east
depth -> "front": front/near/nearest/bottom/lower/close/south
depth -> "back": back/rear/far/top/upper/north
by_whom -> "front":
    nearest/closest [to] (me/us) | furthest/farthest [away] from (you | the arm/robot)
by_whom -> "back": nearest/closest [to] (you | the arm/robot) | furthest/farthest [away] from me/us
a_corner -> corner: <depth> <across> | <across> <depth>
a_corner -> "back_left": northwest
a_corner -> "back_right": northeast
a_corner -> "front_left": southwest
a_corner -> "front_right": southeast
region: <part> [of <table>] | <_=part> <oops> [the] <region> @0.3
part:
    <a_corner> [corner/side/area] | corner at/on/in the <a_corner>
    side/edge/end [of <table>] <by_whom>
    [very/far] <side> [side/edge/end/half/part]
part -> corner:
    <depth> [corner] on/to the <across> | <across> corner (at/in the <depth> | <depth=by_whom>)
    corner (<depth=by_whom> | at/in the <depth>) on/to the/my <across>
    corner on/to the/my <across> (<depth=by_whom> | at/in the <depth>)
part -> "middle": [very/dead] middle/centre/center
part -> "other": other/opposite side/half/end
part -> "corner": [nearest/closest/free/empty] corner
part -> "side": side/edge
part -> "front": near/my side/edge/end/half
part -> "back": far/your side/edge/end/half

# Where something can be, and also be sent.
location: [<exactly>] <site>
site -> Region:
    (<in> | along/near/by/against/toward/towards/across/down | close/next to) [the/a/any/my/one]
        <name=region>
site -> Region("middle"): dead centre/center [of <table>]
site -> On:
    (<in> | on/onto top of) <mark=landmark>
    (on/onto/upon/atop/above/over | on to | on/onto/to [the] (top [face/side/surface]
        | upper face/side/surface) of | on top) <mark=things>
site -> Under: (under/underneath/beneath/below | at/on the bottom of) <mark=things>
site -> Implied("table"): (on/onto | on to) <table>
site -> Implied("off"): off [of] <table> | on/onto/to the floor/ground
site -> Implied("hand"): in <grip>
site -> Beside:
    [<distance=length> [away]] (next/close/adjacent to | beside/alongside/near/by/nearby
        /neighbouring | as close/near as (possible | you can) to | by/at/to the side of
        | side by side with | next door to | paired [up] with) <mark=thing_or_place>
    (next to | beside/by/alongside/near) <mark=thing_or_place> [but] (<direction=its_side>
        | <direction=relation> it) @-0.1
    (with | <distance=length> [away] from) <mark=thing_or_place> @0.8
    [<distance=length>] <direction=relation> <mark=thing_or_place> @-0.1
    to/on/at <mark=its> <direction=side> [side/face]
    to/on/at <mark=owner> ~ <direction=side> [side/face]
site -> Beside(distance=CONTACT):
    <touching> [the <direction=face> of] <mark=things> [on/from (its/the) <direction=face>]
    <touching> (<mark=its> | <mark=owner> ~) <direction=face>
    (<direction=relation> <mark=things>) [and] (touching [it] | so [that] they touch
        | up against it) @-0.2
site -> Beside(IT): [right] (alongside/beside/nearby) @2
thing_or_place: <things> | <landmark>
touching: against/touching/abutting | (in/into contact | flush) with | up to
face: <side> [side/face/edge] | <near_side> side/face
near_side -> "front": near
near_side -> "back": far
its -> IT: its
owner -> possessive: <things=plain_thing>
relation:
    <bearing> | <_=bearing> <oops> <relation> @0.3
    (next to | on [top of] | beside/under/near | in front | to the <_=side>) <oops> <relation> @0.3
bearing: [to/on/at/in] [the] [immediate] <face> of/from | due <side> of
bearing -> "left": left to
bearing -> "front": infront/ahead of | before | on my side of
bearing -> "back": [in] behind | beyond
bearing -> "other": to/on the other/opposite side of
bearing -> "both": on/to either/each/both/opposite side/sides of | either side of
between:
    [halfway/midway | half way] [in] between | inbetween | in/at/to the middle of @0.1
    in/into the gap/space/middle [halfway/midway] between | at the midpoint of/between
    flanked/surrounded/sandwiched by
site -> Between:
    <between> (<marks+=things> | <marks+=thing_or_place> and <marks+=thing_or_place>) @0.1
site -> At: <in> <point=point_in_space>
point_in_space: <point>
point_in_space -> extended:
    <point> [and/comma] [z [<equals>] | [at] [a] height [of]] <z=coordinate>
source -> Region: [the] <name=region>
source -> On: <mark=landmark> | [on] [the] [top of] <mark=things>
source -> Under: under/underneath/beneath <mark=things>
source -> Implied("table"): <table>

# Where something can only be sent.
where: <spot> | <shift> | <_=spot> <oops> <where> @0.2
spot: <location> | <in> the (free/empty/open/clear) spot/space/place/gap [that is] <location>
spot -> On: [<exactly>] on/onto/to [the] [very] top @0.3
    <height=length> above/over <mark=things> | above/over <mark=landmark>
spot -> Region: above/over the <name=region> | all the way [over] [to] [the] <name=region>
    as far [to the] <name=region> as (possible | you can | it will go)
spot -> Beside: [over] to <mark=things> @1.2
spot -> On: [over] to <mark=group> @0.5
spot -> Region("other"): across [<table>] | over @0.5
spot -> Region("front"): [over] (near/by | close/next to | in front of | to) me/us
spot -> Region("back"): (near/by | close/next to) (you/yourself | the/your arm/robot/base)
spot -> Region("corner"): aside | out of the/my way | somewhere else | elsewhere
spot -> At: <point=point_in_space> @0.5
spot -> InLine: (in line | lined up | aligned | level) with <mark=thing_or_place>
spot -> WhereIs:
    [<exactly>] [<in> [the spot/place]] where <mark=things> <past> @0.3
    in [the] place of <mark=things> @0.3
past -> False: is/are/sits/stands [now]
past -> True: was/were [before/earlier] | used to be | had been
spot -> Implied("down"):
    [back] down [again] [somewhere/anywhere | [right] here] | down [right] where it is
    [down] (somewhere/anywhere [free | on <table>] | <in> a/any free/empty/clear spot/space/place)
    [down] wherever [you like/want/can]
spot -> Implied("back"):
    back [again] | [back] [to] where it/they (was/were | came from | used to be)
    [back] [to] where it/they was/were before/earlier @-0.3
    [back] [to] where you (found/got/had/took it/them | picked it/them up) [from]
    back [<in>] [its/their] place/places/spot/spots
    [back] (the way | how/as/like) it/they was/were
    [back] <in> its/their/the previous/old/last place/places/position/positions/spot/spots
spot -> Implied("start"):
    [back] ([to] where/how | the way | as) it/they (started/began [out/off/from] | belongs/belong
        | originally was/were | was/were (originally | at/in the start/beginning | at first))
    [back] <in> its/their/the original/starting/initial/start place/places/position/positions/spot
        /spots/location/locations
spot -> Implied("there"):
    [down/over] [right] there | <in> the/that same spot/place/side | <in> that spot
shift -> By: <offsets+=offset> [[and] <offsets+=offset>] [of/from where it is [now]]
    <offsets+=along_axis> [[and] <offsets+=along_axis>]
shift -> Toward:
    [<distance=extent>] (toward/towards | closer/nearer to) <mark=thing_or_place>
        [<distance=extent>]
shift -> Toward(away=True):
    [<distance=extent>] (further/farther [away] | away) from <mark=thing_or_place>
        [<distance=extent>]
way -> "front":
    [to/toward/towards the] front/south | southward/southwards | closer @0.1
    [forward/forwards] (toward/towards | closer/nearer to) me/us | away from (you | the arm/robot)
way -> "back":
    [to/toward/towards the] rear/north | to/toward/towards the back | northward/northwards @0.1
    [back/backwards] ((toward/towards | closer/nearer to) (you/yourself | the arm/robot) | away
        [from me/us])
way -> "up": [straight] up/upward/upwards/higher | [up] in/into the air
way -> "down": [straight] down/downward/downwards/lower
along_axis -> Offset: <amount=length> in/along/on [the] <heading=axis_way> [direction/axis]
axis_way -> "front": [positive/plus] x
axis_way -> "back": negative/minus x
axis_way -> "right": [positive/plus] y
axis_way -> "left": negative/minus y
axis_way -> "up": [positive/plus] z
axis_way -> "down": negative/minus z
fragment: <spot> @0.1
facing -> "front": (facing/toward/towards/nearest/closest [to]) (me/us)
facing -> "front": (away | furthest/farthest [away]) from (you | the arm/robot)
facing -> "back": (facing/toward/towards/nearest/closest [to]) (you | the arm/robot [base])
facing -> "back": [facing] (away | furthest/farthest [away]) from me/us
that_side -> Offset:
    [on] the side/face [that is] <heading=facing> | on the/its <heading=side> side/face
adjunct -> Correct: , [that is | i mean] <new=that_side> @0.3
site -> Beside: to/on/at/against the side/face of <mark=things> [that is] <direction=facing>
turned_about -> Offset: <heading=behind> [it]
turned_about -> Offset("front"): in front
fragment: <turned_about> @0.2
emphasis: dead centre/center @-0.5
"""
