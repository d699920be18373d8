"""Each case is what is said, with " / " between turns, and what the last turn proposes."""

import pytest

from tests.support.offline_talk import HOUSE, Talk, cases, places_named

OFFICE = places_named(
    *("meeting room A", "meeting room B", "Anna's desk", "lab 1", "lab 2", "room 101", "café"),
    *("east corridor", "west corridor", "back door", "front door", "left wing", "no", "stop 4"),
    *("charging station", "Dr Müller's office", "<b>x</b>"),
)

ORDERS = """
Could you pop over to the kitchen for me? => kitchen
I was wondering if you could get over to the wardrobe => wardrobe
Sorry to bother you, but do us a favour and go to the fridge => fridge
It'd help if you went to the kitchen => kitchen
I'm going to need you in the kitchen => kitchen
waddle over to the fridge => fridge
wait by the fridge, I'll be there in a sec => fridge
Kitchen. Now. => kitchen
rather than going to the bedroom, go to the kitchen => kitchen
instead of going to the bedroom, go to the kitchen => kitchen
go to the kitchen and than the fridge => kitchen+fridge
go to the kitchen rather than the fridge => kitchen
park the base next to the fridge => fridge
return the robot to its charger => charger
dock the robot => charger
let the robot drive to the room called kitchen => kitchen
drive it to the kitchen => kitchen
set a nav goal for the kitchen => kitchen
lead the way to the kitchen => kitchen
turn it left 90 degrees => turn 90
Next test, drive the base to the balcony door => balcony door
rotate the robot 30 degrees to the left => turn 30
back the robot up 20 cm => forward -0.2
move the base forward half a metre => forward 0.5
Three stops this time: kitchen, fridge, wardrobe => kitchen+fridge+wardrobe
Sorry, false alarm, go to the fridge => fridge
Show the class a half turn => turn 180
head to the fridge, but I don't want you going over 0.4 metres a second => fridge speed 0.4
turn left 60 degrees / not quite enough, ten degrees further => turn 10
Set the goal to the living room and start driving => living room
Odometry check, forward zero point nine metres => forward 0.9
On the spot, turn clockwise through a hundred and fifty degrees => turn -150
Before we start, go to the kitchen => kitchen
Plan a route to the fridge, and drive it => fridge
turn left 50 degrees / and a further fifteen degrees => turn 15
send the robot to the kitchen => kitchen
let's watch it drive to the kitchen => kitchen
go to the um the uh kitchen => kitchen
Call it a day and go plug yourself in => charger
Go into the kitchen and stay there => kitchen
I'm in the bedroom, come here => bedroom
Come and find me, I'm in the kitchen => kitchen
go to the kitchen because I left my phone in the bedroom => kitchen
go to the dining table, the kitchen's busy => dining table
go to the kitchen, no wait, the bedroom => bedroom
go to the kitchen, scrap that, go home => charger
go to the kitchen then the bedroom, sorry, the wardrobe => kitchen+wardrobe
kitchen first and then the bedroom, no, then the fridge => kitchen+fridge
go to the kitchen, actually, then the fridge => kitchen+fridge
would you mind waiting for me in the bedroom => bedroom
go to the garden / the balcony door will do => balcony door
go to the kitchen nice and slowly, the floor's wet => kitchen slow
your next waypoint is x=3.5 y=2.2, go there => x 3.5 y 2.2
turn around and face the other way => turn 180
spin 180 degrees so you're facing the opposite direction => turn 180
go forward 1 metre and face the other way => forward 1; turn 180
visit the charger than the kitchen => charger+kitchen
I'd like you in the lounge before the guests arrive => living room
do a little tour: lounge, kitchen, bedroom => living room+kitchen+bedroom
nip into the bedroom. When you've got there, head on to the fridge => bedroom+fridge
go to the coat rack / sorry, it's called the wardrobe on your map => wardrobe
turn write ninety degrees => turn -90
drive a metre and a quarter straight ahead => forward 1.25
forward 80 centimetres, actually 30 will do => forward 0.3
drive forward 60 centimetres / now reverse the same distance => forward -0.6
go to the dining table, and take it slowly => dining table slow
go to the kitchen / go back to the place you were at before this one => back
do a run to the wardrobe and then return to your dock => wardrobe+charger
three stops, in this order: kitchen, fridge, bedroom => kitchen+fridge+bedroom
go to the garden / forget that one and come to the lounge instead => living room
turn left 40 degrees / do that same turn once more => turn 40
turn left 30 degrees / same angle again, but to the right => turn -30
it's not the kitchen I want you in, it's the lounge => living room
go to the garden / never mind that one, try the bedroom => bedroom
go to the kitchen / all clear now, you can carry on => resume
I said kitchen but I really want you to go to the balcony door => balcony door
Don't go to the kitchen, go to the bedroom => bedroom
instead of the kitchen go to the fridge => fridge
go to the fritch => fridge
go to the war drobe => wardrobe
go to the balcony => balcony door
go to the sitting room => living room
go to the bedroom, nice and slow => bedroom slow
go to the kitchen, no need to go slowly => kitchen
first the fridge, then the dining table, and finally home => fridge+dining table+charger
before going to the kitchen, stop by the wardrobe => wardrobe+kitchen
go to the bedroom but first the kitchen => kitchen+bedroom
swing by the fridge on your way to the dining table => fridge+dining table
bring the plates from the kitchen to the dining table / yes => kitchen+dining table
go to the kitchen and back => kitchen x 0 y 0.5 yaw 0
go to the kitchen, wait five seconds, then go home => job steps kitchen+wait 5+charger
go to x 1.5 y minus two => x 1.5 y -2
go to point 2, 3 => x 2 y 3
go to 3 on the y axis and 2 on the x axis => x 2 y 3
go to 1 2 facing 90 degrees => x 1 y 2 yaw 1.571
a metre and a half forward => forward 1.5
back up a bit => forward -0.25
go forward two, no, three metres => forward 3
can you turn around => turn 180
make a ninety degree turn to the right => turn -90
turn a quarter to the left => turn 90
turn left, sorry, right => turn -90
turn left and go forward 1 metre => turn 90; forward 1
Can you go back to the previous place? => back
go ahead and continue where you were going => resume
run the mail round slowly => routine mail round slow
go to the kitchen / again but slower => kitchen slow
where is the fridge / go there => fridge
go to the garage / I meant the bedroom => bedroom
go to the dining room / yes => dining table
go to the garage and then the fridge / the kitchen => kitchen+fridge
move forward / 1 metre => forward 1
save this location as Bob's corner => remember spot Bob's corner
go to the kitchen / remember that as the snack run => remember trip snack run
"""

OFFICE_ORDERS = """
go to meeting room be => meeting room B
go to the meeting room / the second one => meeting room B
go to the lab / 1 => lab 1
go to room one oh one => room 101
go to 101 => room 101
take this to annas desk then the cafe => Anna's desk+café
go back to the front door => front door
go to the back door => back door
go to the left wing => left wing
go to stop four => stop 4
go to no => no
go charge => charging station
go to doctor muller's office => Dr Müller's office
go to <b>x</b> => <b>x</b>
"""

NOT_ORDERS = """
go to the kitchen. Oh, hang on, no, stay.
rather than the bedroom, let's send you to the kitchen
bedroom, let's send you to the kitchen
send a green one / go in a minute
don't go to the kitchen
whatever you do, don't go into the bedroom
I'd rather you didn't go to the kitchen
stay out of the bedroom
stop going to the kitchen
I went to the kitchen earlier
I needed you in the kitchen
my sister said go to the kitchen
thanks for going to the kitchen
should I go to the kitchen?
is it safe to go to the treadmill
what happens if I say go to the kitchen
go to the bedroom... actually, never mind
go to the bedroom, I changed my mind
go to the bathroom / no
"""

QUESTIONS_BACK = """
go to the garage => garage
go to the kitchen / the kids are in the garage, go there => Where is "there"
go to the kitchen / I left my glasses at the last place, can you return there? => Where is "there"
go to the kitchen / half as far => How much
turn left / twice as much => How much
go to the bathroom => Did you mean the bedroom?
go to the chicken => Did you mean the kitchen?
go to the kitchen and then the garage => garage
go to the kitchen or the bedroom => the kitchen or the bedroom?
go to the kitchen, hmm, I prefer the bedroom => “i prefer the bedroom”
go to the play mat => a child plays here
clean the kitchen, then the lounge => “clean”
place it the balcony door, then the lounge => I didn't follow
could you have over to the bedroom => I didn't follow
I want to go to the kitchen => Shall I go to the kitchen now?
go to the kitchen and sing a song => Did you mean just “go to the kitchen”?
go and see if anyone's in the kitchen => see
go past the sofa to the kitchen => "sofa"
go to the kitchen and avoid the hallway => "hallway"
go to the kitchen and the bedroom, the bedroom is locked => “the bedroom is locked”
go to the kitchen but don't turn left => can't promise
move forward => How far?
turn => Left or right?
remember this => By what name?
"""

ANSWERS = """
whereabouts are you => x 0.0, y 0.5
how far is the robot from the kitchen => kitchen
which room have you got to => x 0.0, y 0.5
give me your present position on the map => x 0.0, y 0.5
before we start the run, what's the battery at? => 12.4 volts
run through the names of all the saved locations => the charger
are you in the kitchen? => x 0.0, y 0.5
how much juice have you got left? => 12.4 volts
how charged are you => 12.4 volts
where are you able to go => the wardrobe, the balcony door and the treadmill
I don't understand why you stopped => Nothing has been refused
huh, why not => Nothing has been refused
how far is the kitchen => 8.5 m
which zones are there => a child plays here
"""

LIMITS = """
go to the kitchen without going through the living room => kitchen avoid living room
go to the kitchen but not via the lounge => kitchen avoid living room
go to the fridge, but whatever you do don't go near the lounge => fridge avoid living room
the lounge is being cleaned so stay out of it, and go to the fridge => fridge avoid living room
give the play mat a wide berth on your way to the kitchen => kitchen avoid play mat
stay out of the lounge / go to the kitchen => kitchen avoid living room
stay out of the lounge / go to the kitchen / go to the fridge => fridge
stay out of the lounge / go to the lounge => living room
drive to the bedroom, no faster than point two meters per second => bedroom speed 0.2
I need you in the kitchen but don't exceed 15 cm/s => kitchen speed 0.15
go to the kitchen at half speed => kitchen speed 0.2
go to the kitchen, no faster than 2 m/s => kitchen speed 0.4
go to the kitchen at 0.3 metres per second, actually make that 0.1 => kitchen speed 0.1
go to the kitchen at 0.2 m/s, no, go to the fridge => fridge speed 0.2
go to the kitchen at 0.2 m/s / now the bedroom at the same speed => bedroom speed 0.2
go slowly to the kitchen, then go to the fridge at 0.3 m/s => kitchen slow; fridge speed 0.3
visit the kitchen, the fridge and the bedroom, but leave out the fridge => kitchen+bedroom
go to the kitchen and the fridge, actually no, just the fridge => fridge
go to the kitchen, the fridge and the bedroom in reverse order => bedroom+fridge+kitchen
go to the kitchen, then the bedroom. Not the kitchen, sorry, the lounge => living room+bedroom
don't go to the bedroom until you've been to the kitchen => kitchen+bedroom
go to the kitchen and sing a song / yes => kitchen
turn left 30 degrees / undo that => turn -30
drive forward 60 cm / do that again but only half as far => forward 0.3
drive forward 60 cm / half as far => forward 0.3
turn left 30 degrees / again, twice as much => turn 60
turn left 30 degrees / oh dear, that wasn't what I wanted. Undo it => turn -30
"""

REFUSALS = """
go to the kitchen tomorrow => can't wait for that
if the door is open go to the balcony => can't wait for that
go one metre towards the kitchen => all the way
go to the kitchen at 5 metres per second => 0.02 to 0.4
go to the kitchen in under ten seconds => can't promise
go to the kitchen, avoid the kitchen => both go to the kitchen and keep away
go to the kitchen over and over => only repeat trips
do the mail round but skip the kitchen => out of a routine
"""


@pytest.mark.parametrize(("said", "proposed"), cases(ORDERS) + cases(LIMITS))
def test_orders(said, proposed):
    assert Talk(HOUSE).say(*said).asked == proposed


@pytest.mark.parametrize(("said", "proposed"), cases(OFFICE_ORDERS))
def test_awkward_names(said, proposed):
    assert Talk(OFFICE).say(*said).asked == proposed


@pytest.mark.parametrize("name", ["the meeting room", "lab 3", "room 102", "the north corridor"])
def test_a_name_that_differs_where_it_matters_is_asked_about(name):
    heard = Talk(OFFICE).say(f"go to {name}")
    assert (heard.asked, heard.kind) == ("", "clarify")


@pytest.mark.parametrize("said", [said for said, _ in cases(NOT_ORDERS)])
def test_a_negation_an_enquiry_or_a_remark_proposes_nothing(said):
    assert Talk(HOUSE).say(*said).asked == ""


@pytest.mark.parametrize(("said", "words"), cases(QUESTIONS_BACK))
def test_it_asks_rather_than_guesses(said, words):
    heard = Talk(HOUSE).say(*said)
    assert (heard.asked, heard.kind) == ("", "clarify")
    assert words in heard.text
    assert "?" in heard.text


@pytest.mark.parametrize(("said", "words"), cases(ANSWERS))
def test_answers(said, words):
    heard = Talk(HOUSE).say(*said)
    assert (heard.asked, heard.kind) == ("", "answer")
    assert words in heard.text


@pytest.mark.parametrize(("said", "words"), cases(REFUSALS))
def test_what_cannot_be_obeyed_is_not_proposed(said, words):
    heard = Talk(HOUSE).say(*said)
    assert (heard.asked, heard.kind) == ("", "cannot")
    assert words in heard.text
