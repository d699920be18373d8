"""The word lists that code consults. All other words stand in the grammar's rules."""

from core.text.words import vocabulary

COLORS = vocabulary(
    "red green blue yellow orange purple violet pink cyan magenta brown white grey black gold "
    "silver teal turquoise beige navy lime maroon indigo olive"
)
SHAPES = {
    "cube": vocabulary("cube block box brick square die dice cuboid"),
    "cylinder": vocabulary("cylinder can tube tin drum barrel puck pillar peg canister roller"),
    "sphere": vocabulary("sphere ball orb marble globe"),
    "": vocabulary("one thing object item piece shape guy fellow chap toy"),
}
SHAPE_ADJECTIVES = {
    "sphere": vocabulary("round spherical"),
    "cylinder": vocabulary("cylindrical"),
    "cube": vocabulary("square cubic"),
}

# Each group names one kind of place, unless the site tells its names apart.
SYNONYMS = [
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
]
CHARGER = ["charger", "dock", "home", "base", "home base"] + [
    f"{use} {spot}"
    for use in ("charging", "docking", "charge")
    for spot in vocabulary("station dock point pad base bay spot port")
]

# What a word is misheard or mistyped as.
SOUNDS_LIKE = {
    "red": "read rad bread rid",
    "blue": "blew glue blu",
    "white": "wide wight",
    "grey": "gray",
    "cube": "cue queue cubed cub coop kube q cute",
    "cubes": "cues queues cubs",
    "sphere": "spear fear severe spare",
    "ball": "bowl bull bawl paul",
    "block": "bloc blog lock",
    "can": "cam ken",
    "right": "write rite wright",
    "stack": "stuck stock stag sack",
    "put": "putt but foot cut",
    "place": "plays",
    "pick": "pic peak picked put",
    "next": "nest necks",
    "swap": "swamp swab swat",
    "row": "roe",
    "close": "clothes",
    "wait": "weight",
    "go": "got",
    "you": "u ya",
    "your": "ur",
    "the": "teh th",
    "forward": "foreword",
    "avoid": "void",
    "via": "fire",
    "by": "buy",
    "to": "too two 2 t ot",
    "two": "to too",
    "one": "won",
    "four": "for fore",
    "eight": "ate",
    "three": "tree free",
}

# No part of a name that the site lacks, nor of a thing that the base is given to carry.
FUNCTION_WORDS = vocabulary(
    "the a an my your our this that these those it them me us you i we to into at in on by near "
    "of via through from for with without and or but then so if when while because before after "
    "until not no is are was were do can please now first next too also instead again slowly slow "
    "slower carefully gently quickly avoid avoiding except there here back go um uh er sorry "
    "actually would will should must has have could might thanks over up down out off round "
    "around past along left right forward ahead way yourself"
)

# What tells a statement from an order.
SUBJECTS = vocabulary(
    "i we you he she they it there someone somebody everyone everybody people nobody everything"
)
DETERMINERS = vocabulary("the a an my our your his her their this that these those some no")
FINITE_VERBS = vocabulary(
    "is are am was were has have had does did will would can could should might must may seems "
    "seem looks look needs need wants likes smells sounds went gets goes keeps fell rolled got "
    "came left drove broke spilt belongs"
)
SENTENCE_ADVERBS = vocabulary("yesterday today earlier apparently honestly last turns looks seems")
INTERJECTIONS = vocabulary(
    "not too so very much wrong new next another quick easy good great nice lovely brilliant "
    "awesome perfect right well wow oops whoops all clear for the a my our job task thing one "
    "plan idea step test challenge demo class work done far quite bad fun false alarm watch this "
    "closely sorry about that mistake question favour favor simple tricky last final warm up time "
    "tidy ugh phew yikes lunch dinner wet floor fragile cargo hot drinks coffee full cup on board "
    "aboard"
)

# With one of these, words that are passed over may be a condition, a quotation or a limit.
BINDING = vocabulary(
    "if unless until till when whenever once provided later tomorrow tonight said say says saying "
    "told asked wrote reads shouted joking kidding cancel forget suppose imagine pretend except "
    "avoid avoiding skip skipping slow slowly slower speed pace limit limits bounds forbidden max "
    "maximum metre metres meter meters cm centimetres centimeters mm degrees percent backwards "
    "reverse twice times oclock without allowed"
)
# The same, but only after the order: a change of mind.
SECOND_THOUGHTS = vocabulary(
    "mind rather prefer better instead meant mean wrong mistake never only fast quick quickly"
)
# The same, where the words also name a place or an object.
WISHING = vocabulary(
    "should must supposed ought belong belongs want wants need needs go goes going stay stays "
    "first last next then too also instead after before afterwards finish end stop goal target "
    "destination through via past near away clear closed shut blocked wait touch move remain "
    "remains rather prefer better only let send"
)
# The same for the arm, where words of position may tell which object is meant, or where to.
SPATIAL = vocabulary(
    "top bottom left right front back middle centre center order apart corner side between behind "
    "next touches touching under above row line nearest closest furthest farthest edge"
)
