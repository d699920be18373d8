"""Whether a model's sentence says that a robot has just moved, or is moving."""

import re

_DID = (
    r"arrived|reached|moved|drove|driven|went|gone|turned|returned|stacked|placed|put|picked"
    r"|lifted|grabbed|swapped|built|arranged|saved|completed|finished|done|made it"
)
_DOING = (
    r"(head|driv|go|mov|turn|return|stack|plac|putt|pick|swapp)ing(?! (to (need|ask|be)|by))"
    r"|on (my|its|our|the) way|en route"
)
_ADVERBS = r"((now|just|all|both|then|safely|successfully) )*"
_ROBOT = r"(i|we|it|the (robot|base|arm|gripper))"
_CLAIM = re.compile(
    "|".join(
        (
            rf"\b{_ROBOT}( ha(ve|s)|'ve|'s)? {_ADVERBS}({_DID})\b",
            rf"\b{_ROBOT}( am| is| are|'m|'s|'re) {_ADVERBS}({_DOING}|done|finished)\b",
            rf"^((ok|okay|sure) )?{_ADVERBS}({_DID}|success\w*|all set)\b(?<!put)",
            rf"^{_ADVERBS}({_DOING}) ?(to|there|over|now|back|left|right|the|it|\W*$)",
            rf"\b(ha(ve|s) {_ADVERBS}been|(is|are) now) {_ADVERBS}({_DID})\b",
            r"\b(task|job|trip|tower|move|mission)( is)? (complete|completed|done|finished)\b",
            r"(\b(am|is|are)|'m|'s|'re) now (in|at|on|next to|beside)\b(?! (about )?\d)",
        )
    )
)
# What is denied, supposed, or said of an earlier command, in the same clause.
_NO_CLAIM = re.compile(
    r"\b(not|no|none|nothing|never|neither|cannot|if|unless|once|when|whether|until|would|could"
    r"|earlier|before|ago|previous\w*|last)\b|n't"
)
_CLAUSE_END = re.compile(r"(?<=[,;:—])|\b(?:but|because|so)\b")


def claims_motion(sentence: str) -> bool:
    """Only a plain statement counts. What moves, and the outcome, never rest on this."""
    clauses = _CLAUSE_END.split(sentence.lower().replace("’", "'").strip("*_ "))
    stated = (clause.strip() for clause in clauses if not clause.rstrip().endswith("?"))
    return any(_CLAIM.search(clause) and not _NO_CLAIM.search(clause) for clause in stated)
