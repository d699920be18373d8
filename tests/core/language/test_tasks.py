"""Each case is what is said, with " / " between turns, and the last turn's goals.

A capital stands for the object of that colour.
"""

import re

import pytest

from adapters.site.load import load_site
from benchmarks.commands import SUITES
from core.site import Place, Table, TableObject
from tests.support.offline_talk import BENCH, Talk, cases

NAMES = {thing.color[0].upper(): thing.name for thing in BENCH.objects}
SHELF = Table(
    (
        TableObject("big red cube", "cube", "red", 0.40, -0.20, 0.06),
        TableObject("small red cube", "cube", "red", 0.55, -0.10, 0.04),
        TableObject("apple", "sphere", "green", 0.42, 0.05),
        TableObject("block A", "cube", "blue", 0.38, 0.22),
        TableObject("block B", "cube", "blue", 0.52, 0.28),
    ),
    (Place("left pad", 0.65, -0.1), Place("spot 1", 0.65, 0.3)),
)

ORDERS = """
lift the green block off the table => held G
Pick up whichever object is closest to the tray => held R
pick up the red cube / ok you can put that down now => put_down
pick up the ball / into the tray with it => at_place W tray
pick up the cube standing nearest the tray => held R
put the ball more or less in the middle => side W middle
those three cubes in a row, then pick up the ball => arrange R+G+Y row; held W
it's the blue cylinder I want in the tray, not the orange one => at_place B tray
it's the ball I'd like you to pick up => held W
tidy the yellow block away into the tray => at_place Y tray
I can't reach the yellow one, could you pick it up? => held Y
offset the blue cylinder 40 mm towards the front => shift B 0.04 0
put the green cube on the yellow cube / return it to where it was before => put_back G
see the red cube? Onto the tray. => at_place R tray
pick up the ball / drop it right where it is => put_down
close the gripper fully => gripper closed
move the green cube 3 cm left / another 3 cm the same way => shift G 0 -0.03
pick up the red cube / no, the green one => put_back R; held G
pick up the ball, hold it for 3 seconds, and put it back => held W; wait 3; put_back W
cut the blue cylinder on the green cube => on B G
put up the green cube => held G
pick and place the red cube onto the tray => at_place R tray
get a grip on the orange cylinder and lift it => held O
make a stack that goes yellow, green, red from the bottom up => stack Y+G+R
fit the green cube into the gap midway between the red cube and the ball => between G R W
yellow cube on the green cube, no, other way round => on G Y
put the yellow cube on the green cube / no, the other way round => reverse G
put the red cube in the tray / the green one as well => at_place R+G tray
centre the orange cylinder on the table => side O middle
lift the orange cylinder, I beg your pardon, the blue cylinder => held B
pick up the ball / Got it? Then into the tray with it => at_place W tray
put the green cube on the yellow cube / now finish the tower off with the red one => on R G
move the red cube 3 cm left / keep going, two more centimetres the same way => shift R 0 -0.02
the ball and the yellow cube are the wrong way round, switch them => swap W Y
the ball belongs in the tray => at_place W tray
it would look better if the ball was in the middle => side W middle
stick the ball in the corner nearest me on the right => side W front_right
put the red cube at point four five, minus point one => at R 0.45 -0.1
red should be under green => on G R
put red on top of blue, then yellow on top of that => on R B; on Y R
stack everything except the ball => stack R+G+Y+B+O any_order
make a tower with green on the bottom, yellow in the middle and red on top => stack G+Y+R
make a tower from top to bottom red green yellow => stack Y+G+R
From the bottom up I want red, yellow, blue => stack R+Y+B
stack the cubes / take the tower apart => unstack R+G+Y
stack the cubes / same tower but upside down => reverse R
stack the cubes / add the blue can to the stack => on B Y
stack the cubes / move the tower to the right side => side R right; on G R; on Y G
form a row from left to right with yellow, red and green => arrange Y+R+G row
lay all six out in two rows => arrange R+G+Y+B+O+W grid 3
lay out the cubes and the blue can in a little square, two by two => arrange R+G+Y+B grid 2
pile the two cans up, I don't mind which goes on top => stack B+O any_order
arrange the cubes and the blue can two by two, in a square => arrange R+G+Y+B grid 2
for the next trial the yellow block needs to be at (0.32, -0.05) => at Y 0.32 -0.05
the blue cylinder needs to come forward by 8 cm => shift B 0.08 0
put one cube in each corner => arrange R+G+Y corners
put the ball on the yellow cube's left => beside W Y left
put the red cube 10 cm behind the green cube => beside R G back 0.1
put the yellow cube between the two cans => between Y B O
move everything to the other side => side R+G+Y+B+O+W other
Can the two cylinders change places? => swap B O
everything that isn't a cube goes on the right => side B+O+W right
move the cubes to the right but leave the red one where it is => side G+Y right
move the red cube left by 5 cm and forward by 3 => shift R 0.03 -0.05
move the red cube 5 cm left / do the same with the green one => shift G 0 -0.05
move the red cube 5 cm right / too far, go back 2 cm => shift R -0.02 0
put the red cube in the tray / put it back => put_back R
put the red cube in the tray / put it back where it started => restore R
where's the ball / pick it up => held W
put the red cube on the blue, no, the orange cylinder => on R O
put the red cube in the tray, no, the green cube => at_place G tray
put the red cube on the left, I mean the right => side R right
stack red on green, no wait, green on red => on G R
um so could you like put the uh read block on the the blew can => on R B
The ball keeps rolling about, can you stick it in the tray? => at_place W tray
Put the ball in the tray so it doesn't roll away => at_place W tray
Hold your hand above the green block, but don't pick it up => hand_over G
lower the arm by 5 centimetres => hand_by 0 0 -0.05
open the gripper, wait two seconds, then close it => gripper open; wait 2; gripper closed
put the block on the can / red / the orange one => on R O
put the red cube / on the tray => at_place R tray
flurb the red cube onto the tray / yes => at_place R tray
move the red cube 10 to the left / yes => shift R 0 -0.1
set up lesson one => restore lesson one
stack the cubes / call this the castle => remember arrangement castle
"""

SHELF_ORDERS = """
put the small red one on the big one => on small red cube big red cube
put the red cube on spot one / the small one => at_place small red cube spot 1
put the green one left of the left pad => beside apple left pad left
stack block a on b => on block A block B
swap the blue blocks => swap block A block B
pick up the smallest cube => held small red cube
"""

NOT_ORDERS = """
don't put the ball on the tray
the red cube shouldn't be on the tray
I don't want the red cube on the tray
the red cube is on the left
the red cube is upright on the tray
the red cube isn't covered on the left
the ball is on the left, near the tray
the ball is alone on the left
the cubes are in a line down the right side
the cubes make a row at the front
the cubes are on the table in a row
you see the red cube, over at the front right?
there's a ball in the middle, next to the green cube
there's a red cube and a green cube, just the two of them together
I put the red cube on the tray
did you put the red cube on the tray
how do I stack the cubes
what if you put the red cube on the tray
he told me, put the red cube on the tray
put the red cube on the tray, I changed my mind
put the red cube on the tray, I don't want that
put the blue cylinder in the tray. Oh, hang on, no, leave it.
put the blue cylinder in the tray. Actually, leave it where it is.
stack the cubes, no wait, leave them be
pick up the ball. No, leave that one.
put the ball in the tray. No, forget it.
put the ball in the tray. Forget it.
put the ball in the tray. On second thoughts, don't move it.
put the ball in the tray. No, it can stay there.
put the ball in the tray. Actually, leave the ball right where it is.
throw the ball
put the red cube on the tray if it's empty
"""

QUESTIONS_BACK = """
pick up the cube => the red cube, the green cube or the yellow cube?
pick up the cube / yes => Which one
put the purple cube on the tray => I see no purple cube
put the red cube on the shelf => “shelf”
put the red cube on the tray and dance => Did you mean just “put the red cube on the tray”?
move the red cube 10 to the left => Do you mean 10 centimetres?
put the red or the green cube on the tray => another way
move the red cube left so that it touches the tray => I did not follow
put the red cube on the blue can, sorry, I meant the green cube => In place of which object?
put the red cube on the green / no, I meant the yellow one => In place of which object?
pick up the grumpy, sphere => “grumpy”
stack them => Which objects
pick up the red and green cubes => only one thing at a time
"""

ANSWERS = """
where's the red cube => x 0.40, y -0.20
how many cubes are there => 3:
I've lost count, how many cubes are on this table? => 3:
what is furthest to the right => The white sphere.
which is further left, red or green => The red cube.
is the red cube on the tray => No
are the cubes in a line => No
line up the cubes / are the cubes in a line => Yes
stack the cubes / what's on top? => The yellow cube.
grab the green cube / what's that you've got in your hand => I am holding the green cube.
grab the green cube / which one have you got in your hand => I am holding the green cube.
grab the green cube / which one are you holding? => I am holding the green cube.
"""


@pytest.mark.parametrize(("said", "goals"), cases(ORDERS))
def test_orders(said, goals):
    assert Talk(table=BENCH).say(*said).asked == re.sub("[A-Z]", lambda m: NAMES[m[0]], goals)


@pytest.mark.parametrize(("said", "goals"), cases(SHELF_ORDERS))
def test_other_objects_and_places(said, goals):
    assert Talk(table=SHELF).say(*said).asked == goals


@pytest.mark.parametrize("said", [said for said, _ in cases(NOT_ORDERS)])
def test_a_negation_an_enquiry_or_a_remark_proposes_nothing(said):
    assert Talk(table=BENCH).say(*said).asked == ""


@pytest.mark.parametrize(("said", "words"), cases(QUESTIONS_BACK))
def test_it_asks_rather_than_guesses(said, words):
    heard = Talk(table=BENCH).say(*said)
    assert (heard.asked, heard.kind) == ("", "clarify")
    assert words in heard.text


@pytest.mark.parametrize(("said", "words"), cases(ANSWERS))
def test_answers(said, words):
    heard = Talk(table=BENCH).say(*said)
    assert (heard.asked, heard.kind) == ("", "answer")
    assert words in heard.text


@pytest.mark.parametrize("text", ["stack everything", "pick it up", "tidy up", "swap them all"])
def test_an_empty_table(text):
    heard = Talk(table=Table(())).say(text)
    assert heard.asked == ""
    assert heard.text


def test_a_that_one_in_the_next_sentence_does_not_widen_the_choice():
    table = load_site(SUITES / "crowded_4b.yaml").site.table
    said = "One of the blues isn't in the row with the others. That one should go on the cylinder."
    assert Talk(table=table).say(said).asked in ("", "on blue cube 3 white cylinder 1")


def test_pointing_out_a_line_does_not_order_one():
    table = load_site(SUITES / "crowded_4a.yaml").site.table
    said = "Those four red cubes in a line, put the one at the right hand end on the mat."
    assert Talk(table=table).say(said).asked == "at_place red cube 2 mat"


def test_saying_where_a_thing_lies_does_not_move_it():
    said = "See the yellow cube? Between the red cube and the orange cylinder. Pick it up."
    assert Talk(table=BENCH).say(said).asked == "held yellow cube"


@pytest.mark.parametrize(
    ("said", "goals"),
    [
        ("Grab the blue cube, the one on the left with a red one next to it", "held blue cube 1"),
        ("pick up the ball with a red one next to it", ""),
    ],
)
def test_what_is_with_a_thing_to_pick_up_is_not_moved(said, goals):
    table = load_site(SUITES / "crowded_1a.yaml").site.table
    assert Talk(table=table).say(said).asked == goals
