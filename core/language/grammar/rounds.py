"""Rounds, repeats, waits at each stop, tours, and commands for later."""

RULES = """
order -> Patrol:
    [<limits+=limits>] <patrol> [<limits+=limits>] <stops+=stops> [<limits+=limits>] @-0.1
order -> Everywhere:
    [<limits+=limits>] (<go> [<to>] | <visit> | <patrol>) <everywhere> [<limits+=limits>] @-0.2
    [<go> on] patrol [<limits+=limits>] | <patrol> the house/flat/building/floor/lab/site @-0.2
    (do/make/take | go on) a [full/complete/grand] tour/round @0.3
patrol:
    [go [and]] patrol [between/round/around] | (do/start/make | go on) a patrol of/between/round
    [<go_verb> | keep going/driving] (back and forth | to and fro | up and down) between
    shuttle/alternate/loop/cycle/circle [back and forth] between/through/round/around
everywhere: everywhere | (every/each | all [of] [the/your]) [known/named/single] <kind_of_stop>
kind_of_stop: place/places/room/rooms/location/locations/stop/stops/waypoint/waypoints/spot/spots

adjunct: <repeat> | <at_each> | <nearest_first>
reply: [make/do it/that] <repeat> @0.2
order: <at_each> @0.3
order -> Rounds(whole=True): (do/repeat/run [all [of]] it/that/this [all] | repeat) <times=times>
order -> in_turn:
    <then+=repeat> [<lead>] <first+=round> @0.1
    [do/make/drive/run/go] <then+=laps> (of/round/around/between) <first+=lap> @-0.2
    <patrol> <then+=repeat> [between/round/around] <first+=lap>
round: <lap> | <patrol> <lap> | <nudge> | do/run <lap>
lap -> Patrol: <stops+=stops> [<limits+=limits>]
laps -> Rounds: <times=count> laps/rounds/loops/circuits/lap/round/loop
repeat: <laps> | for <laps>
repeat -> Rounds: <times=times> [over | in a row | in all/total] | for [the next] <duration>
repeat -> Rounds(whole=True): , <times=times> [over | in a row | in all/total] @-0.1
times: <count> times/time
times -> 1: once
times -> 2: twice
times -> 3: thrice
at_each -> WaitAtEach:
    [and] <waiting> [for] <duration> <at_each_stop> @-0.3
    with [a] <duration> [wait/pause/stop/break] <at_each_stop> | <duration> <at_each_stop>
waiting: wait/waiting/pause/pausing/stop/stopping/stay/staying/rest/resting/spend/spending/linger
at_each_stop: (at/in each/every [one | of them | <kind_of_stop>] | each time | everywhere)
nearest_first -> NearestFirst:
    [the] nearest/closest [one/ones | <kind_of_stop>] first | in order of distance @-0.3
    (starting/beginning) with the nearest/closest [one] @-0.6
"""

# For either robot. `later` is looked for at each end of a sentence, before the rest is parsed.
REMINDERS = """
later -> Later: in/after <delay=duration> [time | from now] | at <clock> [today/sharp]
later_first: [<lead>] [<remind>] <later> [<remind> | to] | <remind> <later>
remind: (remind/ask me | set a reminder) [to/about/for]
clock -> clock_time: <hour=count> [<minute=minute>] [oclock | o clock] [<half=half_of_day>]
clock -> clock_time(minute=30): half past <hour=count> [<half=half_of_day>]
clock -> clock_time(minute=15): [a] quarter past <hour=count> [<half=half_of_day>]
clock -> clock_time(minute=-15): [a] quarter to <hour=count> [<half=half_of_day>]
clock -> clock_time(12, half="pm"): noon/midday
clock -> clock_time(0): midnight
minute: [oh] <number>
half_of_day -> "am": am | a m | (in the | this) morning
half_of_day -> "pm": pm | p m | (in the | this) afternoon/evening | tonight | at night
order -> CancelReminders:
    cancel/forget/drop/delete/clear/remove [all] [of] [the/my/that/your] reminder/reminders @-0.5
question -> ListReminders:
    (what/which | [are there] any | <tell_me> [the/my]) reminder/reminders [<any>] @-0.5
"""
