"""The words of going somewhere. To teach the base a new verb or wording, add it here."""

from core.text.words import Phrases, vocabulary

# Verbs, by what their direct object is.
GO = vocabulary(
    "go drive head move navigate travel proceed come return get run roll scoot zip zoom hurry rush"
    " dash pop nip hop wander walk trundle cruise mosey scurry slide scuttle shuffle swing drop"
    " relocate continue advance retreat race ride journey venture motor wheel steer cross step pull"
    " hustle stroll amble saunter toddle bolt fly sprint trek march shoot jet cut make set aim"
    " creep crawl inch edge sneak tiptoe ease report route nav transit skedaddle shift carry"
    " hightail haul waddle scamper scram whiz whizz glide drift meander"
)
STAND = vocabulary("stop stay wait park stand sit meet join be start begin finish end call pause")
VISIT = vocabulary("visit approach reach enter find check inspect patrol tour see hit try do")
TAKE = vocabulary("take bring deliver carry lead guide escort show send transport follow position")
TURN = vocabulary("turn rotate spin pivot swivel twirl face point look veer swing yaw")
REVERSE = vocabulary("back reverse retreat")
LEAVE = vocabulary("leave exit undock")
VERBS = GO | STAND | VISIT | TAKE | TURN | REVERSE | LEAVE | {"nudge"}
# Things that people ask of a robot, and that a base cannot do.
CHORES = vocabulary(
    "fetch grab pick put open close shut clean vacuum mop sweep tidy wash water feed switch play"
    " sing dance say tell cook pour give buy wake ring lock unlock scan fold empty load unload"
    " collect make get turn take set help order read"
)

# Prepositions, by the part that their noun plays.
TO = Phrases("to | into | in to | towards | toward | onto | on to | as far as | unto | till")
AT = Phrases(
    "at | in | by | near | beside | next to | close to | near to | outside | inside | on | of"
    "| behind | opposite | alongside | within"
)
VIA = Phrases("via | through | thru | by way of")
FROM = Phrases("from | out of | away from | off of")
ROUND = Phrases("past | around | round | along | across | between | under | without | with | using")
FOR = Phrases("for")

AHEAD = vocabulary("forward forwards ahead straight onward onwards advance fwd front")
ASTERN = vocabulary("back backward backwards reverse retreat")
LEFT = vocabulary("left anticlockwise counterclockwise ccw leftward leftwards port")
RIGHT = vocabulary("right clockwise cw rightward rightwards starboard")
DIRECTIONS = AHEAD | ASTERN | LEFT | RIGHT

# Words that change nothing about where to go.
PARTICLES = vocabulary(
    "the over on up down out off back straight right directly now again first next also too"
    " instead quickly quick fast asap immediately all way yourself itself self you me us robot"
    " base bot rover about approximately roughly exactly around ahead forward along across then"
    " promptly pronto real really very already somewhere finally last course sail going moving"
    " safely though this that these those a bit little more further farther another today"
    " second third"
)
# Words beside a name that still mean the same place.
TRIMMINGS = vocabulary("area room spot place station zone location point waypoint good old usual")
PRONOUNS = vocabulary("i we you he she they it there someone somebody everyone everybody people")
FINITE = vocabulary(
    "is are am was were has have had does did will would can could should might must may seems"
    " looks needs wants likes smells sounds went said says gets goes"
)
LINKS = vocabulary("and then or but so because before after if when while until not no yes as")

KNOWN = (
    VERBS
    | DIRECTIONS
    | PARTICLES
    | PRONOUNS
    | FINITE
    | LINKS
    | vocabulary(
        "to into towards at in by near via through from past round of for with a an my your our"
        " here please thanks slowly slow where what why how which charge charged battery um uh ok"
        " okay metre metres meter meters degrees half one two"
    )
)

# Each group names one kind of place, unless the site tells its names apart.
SYNONYMS = [
    group.split("|")
    for group in (
        "living room|lounge|sitting room|front room|family room",
        "fridge|refrigerator",
        "bathroom|restroom|washroom|toilet|loo",
        "hall|hallway|corridor",
        "lift|elevator",
        "sofa|couch",
        "wardrobe|closet",
        "dining table|dinner table",
        "lab|laboratory",
        "tv|television",
        "reception|front desk",
    )
]
CHARGER = [
    "charger", "dock", "home", "base", "home base",
    *(
        f"{use} {spot}"
        for use in ("charging", "docking", "charge")
        for spot in ("station", "dock", "point", "pad", "base", "bay", "spot", "port")
    ),
]  # fmt: skip
