"""Each case is what is said, with " / " between turns, and what the last turn proposes."""

import pytest

from tests.support.offline_talk import BENCH, HOUSE, Talk, cases

JOBS = """
patrol the kitchen, the bedroom and the fridge three times, waiting ten seconds at each =>
    job steps kitchen+bedroom+fridge times 3 wait 10
do the mail round for twenty minutes, then go home =>
    job steps routine mail round seconds 1200 then charger
visit every place, nearest first => job every_place nearest_first
go everywhere except the bedroom and then go home => job every_place skip bedroom then charger
go to the kitchen, the wardrobe and the fridge, closest first =>
    job steps kitchen+wardrobe+fridge nearest_first
go to the kitchen, wait five seconds, then go to the bedroom => job steps kitchen+wait 5+bedroom
go to the kitchen, then put the red cube on the green cube =>
    job steps kitchen; on red cube green cube
patrol the kitchen and the bedroom => kitchen+bedroom
could you patrol between the kitchen and the fridge for half an hour please =>
    job steps kitchen+fridge seconds 1800
do three laps of the kitchen and the bedroom, slowly => job steps kitchen+bedroom slow times 3
for ten minutes, patrol the fridge and the bedroom => job steps fridge+bedroom seconds 600
go back and forth between the kitchen and the fridge five times => job steps kitchen+fridge times 5
go to the kitchen then the bedroom, twice, and stop for 30 seconds at each one =>
    job steps kitchen+bedroom times 2 wait 30
go to the fridge, then patrol the kitchen and the bedroom twice, then go home =>
    job first fridge steps kitchen+bedroom times 2 then charger
go to the kitchen, then do the mail round twice =>
    job first kitchen steps routine mail round times 2
patrol the kitchen and the bedroom twice at 0.2 metres per second, avoiding the living room =>
    job steps kitchen+bedroom avoid living room speed 0.2 times 2
patrol the kitchen and the bedroom three times, no, five times => job steps kitchen+bedroom times 5
patrol the kitchen, the fridge and the bedroom twice but skip the fridge =>
    job steps kitchen+bedroom times 2
go forward a metre and turn left, four times => job steps forward 1+turn 90 times 4
go forward a metre and turn left, then do that four times => job steps forward 1+turn 90 times 4
go to the kitchen and come back, three times => job steps kitchen+x 0 y 0.5 yaw 0 times 3
go to the kitchen and the bedroom / do that three times => job steps kitchen+bedroom times 3
patrol the kitchen and the bedroom twice / make it four times => job steps kitchen+bedroom times 4
go to the kitchen for five minutes => kitchen; wait 300
at six o'clock go to the charger => remind go to the charger 6:00
In ten minutes, do the mail round twice => remind do the mail round twice 600
go to the kitchen at half past seven in the evening => remind go to the kitchen 7:30 pm
at 18:05 stack the cubes => remind stack the cubes 18:05
remind me to go to the kitchen in an hour => remind go to the kitchen 3600
at a quarter to one, go home => remind go home 12:45
cancel my reminders => cancel reminders
"""

NOTHING = """
patrol the kitchen and the bedroom forever
patrol the kitchen and the attic twice
go to the kitchen, then turn around twice
turn left for five seconds
put the red cube on the green cube three times
go to the kitchen and the bedroom for five minutes
patrol the kitchen and the fridge twice, then the bedroom and the wardrobe three times
go to the kitchen, then go to the bedroom in ten minutes
at six, go to the attic
don't patrol the kitchen and the bedroom three times
in ten minutes
three times
what reminders are there
"""


@pytest.mark.parametrize(("said", "asked"), cases(JOBS.replace("=>\n    ", "=> ")))
def test_one_sentence_is_one_job(said, asked):
    assert Talk(HOUSE, BENCH).say(*said).asked == asked


@pytest.mark.parametrize("said", NOTHING.strip().splitlines())
def test_what_is_unclear_or_cannot_be_done_proposes_nothing(said):
    heard = Talk(HOUSE, BENCH).say(*said.split(" / "))
    assert heard.text
    assert heard.asked == ""
