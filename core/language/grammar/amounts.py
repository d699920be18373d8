"""Lengths, angles, times, speeds, directions and coordinates."""

RULES = """
about: about/around/roughly/approximately/exactly/another/some/only | a good/further/whole/full
quantity:
    [<about>] <number> [of] [a/an/more/whole/full]
    [<about>] <_=number> <oops> <number> [of] [a/an/more] @0.2
quantity -> 1.0: [<about>] a/an [whole/full/good] | another
and_part -> 0.5: and a half
and_part -> 0.25: and a quarter
and_part -> 0.75: and three quarters
bare_number -> Amount: [by/at] [<about>] <number> @0.3
length -> amount: <number=quantity> <unit=length_unit> [<more=and_part>]
length: <_=plain_length> <oops> <length> @0.2
plain_length: <number> <length_unit>
length_unit -> Amount("length", 1.0): m/metre/metres/meter/meters
length_unit -> Amount("length", 0.01): cm/cms/centimetre/centimetres/centimeter/centimeters
length_unit -> Amount("length", 0.001): mm/mil/millimetre/millimetres/millimeter/millimeters
length_unit -> Amount("length", 1000.0): km/kilometre/kilometres/kilometer/kilometers
length_unit -> Amount("length", 0.0254): inch/inches
length_unit -> Amount("length", 0.3048): ft/foot/feet
length_unit -> Amount("length", 0.9144): yard/yards
length_unit -> Amount("length", 1609.344): mile/miles
angle -> amount: <number=quantity> <unit=angle_unit> [<more=and_part>]
angle -> Amount("angle", DEGREE, 90): a right angle
angle -> Amount("angle", DEGREE, 180):
    [a] one eighty [degrees] | half way round/around | halfway round
angle -> Amount("angle", DEGREE, 360): [a] three sixty | all the way round/around | [a] full circle
angle_unit -> Amount("angle", DEGREE): deg/degree/degrees
angle_unit -> Amount("angle", 1.0): rad/radian/radians
angle_unit -> Amount("angle", TURN): [complete] turn/turns/circle/rotation/revolution/spin @0.5
duration -> amount: <number=quantity> <unit=time_unit> [<more=and_part>]
time_unit -> Amount("time", 1.0): s/sec/secs/second/seconds
time_unit -> Amount("time", 60.0): min/mins/minute/minutes
time_unit -> Amount("time", 3600.0): h/hr/hour/hours
velocity -> per: <length> [per/a/an/each/every] <time=time_unit>
velocity -> amount: <number=quantity> <unit=speed_unit>
velocity -> Amount("share", 1.0, 0.5): half [the/your] [usual/normal] speed/pace | half as fast
velocity: <_=plain_velocity> <oops> <velocity> @0.2
plain_velocity: <plain_length> [per/a] <time_unit>
speed_unit -> Amount("speed", 1.0): mps/ms
speed_unit -> Amount("speed", 0.2778): kph/kmh/kmph
speed_unit -> Amount("speed", 0.447): mph
speed_unit -> Amount("share", 0.01):
    percent [[of] [the/your] [full/top/max/maximum/usual/normal] speed]
speed_unit -> Amount("share", 1.0): [the/your] [full/top/max/maximum/usual/normal] speed @0.5
a_bit -> Amount("bit"): a [little/tiny/wee/small] bit/little/touch/tad/smidge/smidgen/hair/fraction
    slightly
extent: [by/for/through] (<length> | <angle> | <a_bit> | <bare_number>) [more]
ordinal -> 1: first | 1 st
ordinal -> 2: second | 2 nd
ordinal -> 3: third | 3 rd
ordinal -> 4: fourth | 4 th
ordinal -> 5: fifth | 5 th
ordinal -> 6: sixth | 6 th

heading: <way> | <_=way> <oops> <heading> @0.1
way -> "left": [to/toward/towards [the/my]] left [hand] [side] | leftward/leftwards | [to the] west
    anticlockwise/counterclockwise/ccw | anti/counter clockwise | to port | westward/westwards
way -> "right":
    [to/toward/towards [the/my]] right [hand] [side] | rightward/rightwards | [to the] east
    clockwise/cw | to starboard | eastward/eastwards
way -> "your left": to/toward/towards (your | the arms/robots) left
way -> "your right": to/toward/towards (your | the arms/robots) right
way -> "front":
    [straight] forward/forwards/ahead/fwd/onward/onwards | straight [on] | in a straight line
way -> "back": [straight] backward/backwards/back | in reverse
offset -> Offset:
    [over] <amount=extent> [<further>] <heading>
    [<further>] <heading> <amount=extent> [<further>]
    [straight/over] <heading> @0.4
further: further/farther/more/over/straight
same_way: [in] (the same | that) way/direction

point -> Coordinates:
    <x=coordinate> (, | and/by/comma) <y=coordinate> @0.3
    <x=coordinate> <y=coordinate> @1.5
    <x=on_x> [and/comma] <y=on_y> | <y=on_y> [and/comma] <x=on_x>
point -> Coordinates(0.0, 0.0): the [map] origin
point:
    (the [map] point/spot/place/position/location/coordinates/coordinate/pose | coordinates/coords
        | position/coordinate/location/pose) [at/where/with] <point>
    point <point> @0.6
on_x: x [<equals>] <coordinate> | <coordinate> on/in/along [the] x [axis]
on_y: y [<equals>] <coordinate> | <coordinate> on/in/along [the] y [axis]
axis -> Axis("x"): <value=on_x>
axis -> Axis("y"): <value=on_y>
equals: is/equals/of/at/to/coordinate | equal to | should be
coordinate: <number>
coordinate -> metres_of: <length>
other_heading -> Offset: [the] <heading>
fragment: <other_heading> @-0.1
"""
