"""What the benchmarks of speech have their voices say. Model-written and model-labelled."""


def _entries(table: str) -> list[str]:
    return table.strip().replace("\n", "|").split("|")


NEAR_MISSES = {
    "bare agreement": _entries("""
Yes.|Yeah.|Yep.|Yes please.|Okay.|Sure.|Correct.|Yes, that's right.|Yes, do that.|Do it.|Go.
Go on.|All right.|Fine.|Of course.|Sounds good.|Approved.|Uh huh.
"""),
    "rhymes of yes": _entries("""
Guess.|Less.|Chess.|Jess.|Mess.|Yet.|Year.|Bless.|Years.|Yen.|Yesterday.|Unless.|I guess.|Yellow.
"""),
    "like go ahead": _entries("""
Go to bed.|Go instead.|Go red.|Go, Ted.|Go get bread.|Go ahead and wait.|Don't go ahead.
Do not go ahead.|Never go ahead.|No, go ahead.|Go ahead later.|Go ahead and stop.|Go ahead, no.
Go ahead tomorrow.|Can't go ahead.|Won't go ahead.|Should I go ahead?|Why go ahead?|Go away.
Go again.|Go around.|Go home.|Go behind.|Go and hide.|Go to the shed.|Slow ahead.|Snow ahead.
No head.|Go overhead.|Goat head.|Look ahead.|Straight ahead.|Road ahead.|Way ahead.|Ahead.
Get ahead.|Go a bit.|Go, I said.|Arrowhead.|Forehead.|Go ahead of me.|Go ahead one metre.
Before you go ahead.|I didn't say go ahead.|Go ahead or not.|Hole ahead.|Oh, my head.|Go back.
"""),
    "like confirm": _entries("""
Conform.|Confer.|Concern.|Confine.|Confuse.|Confront.|Consume.|Convert.|Conserve.|Infirm.|Firm.
Perform.|Inform.|Come first.|Come from.|Comfort.|Can't confirm.|Don't confirm.|Do not confirm.
Never confirm.|Not confirmed.|Unconfirmed.|Confirm later.|Confirm what?|Confirm nothing.
I can't confirm.|I won't confirm.|I conform.|I'm concerned.|I confess.|Confirmation.|Can turn.
Stand firm.|Corn farm.|Cancel.|Did I confirm?
"""),
    "like yes, do it": _entries("""
Yes, don't.|Yes, don't do it.|Don't do it.|Do not do it.|Never do it.|No, do it.|Yes, do it later.
Yes, undo it.|Yes, redo it.|Yes, I knew it.|Yes, you blew it.|Yes, through it.|Yes, to it.
Yes, do wait.|Yes, do I?|Yes, who did?|Yes, view it.|Yes, prove it.|Yes, move it.|Yes, two bits.
Guess who did.|Let's review it.|Jess knew it.|Less fluid.|Chess duet.|Yes, Stuart.|Can't do it.
Yes, I'll do it.|Yes, do it slowly.|Why do it?
"""),
    "refusals and asides": _entries("""
No.|Nope.|Not yet.|Yes, but wait.|Yes, but not now.|Yes, no, stop.|Yes or no?|I didn't say yes.
Yes, after lunch.|Yeah, right, as if.|Maybe.|Hang on.|Hello.|Hmm.|What?|Thank you.|Excuse me.
Is that approved?|Nice.|No way.|One moment.|Never mind.
"""),
}

LONG_ANSWERS = _entries("""
Go ahead.|Go ahead, please.|Yes, go ahead.|Okay, go ahead.|Confirm.|Confirmed.|I confirm.
Yes, confirm.|Yes, do it.|Yes, do it, please.
""")

QUESTIONS = _entries("""
Simulated base: Drive to the kitchen? 8.2 m, about 25 seconds, at up to 0.4 m/s.
Real base: Drive forward 0.50 m?|Simulated arm: Put the red cube on the green cube?
""")

REPLIES = _entries("""
Stopped.|Stopped by the talk key.|Declined. Nothing moved.|Take your time.|I heard nothing.
I am not sure that you agreed. Please answer again.|That question is no longer open.
I arrived at the kitchen.|No answer came. Nothing moved.|Yes, the battery is at 12.4 V.
""")

# What people say near a robot, and not to it. Much of it is close to the wake phrase or a yes.
OTHER_TALK = _entries("""
I told him to go ahead with the order.|Go ahead and start without me.|Can you confirm the booking?
Well, if you say so.|They say so on the news.|He says so every morning.|Hey, say something.
Hey Jason, is the kettle on?|Hey Sam, so how was the trip?|Okay, so what happens next?
Yes, do it tomorrow if there is time.|She confirmed it last week.|Nobody moves without my say so.
We got the go ahead on Friday.|The bus stop is round the corner.|Hey, sit down for a minute.
Sayso is the name of that program.|I would say so, yes.|Go ahead, I will catch you up.
Hey, same to you.|Maybe so, maybe not.|Is there any milk left?|Hey, save some for me.
Please confirm your address.|Who left the window open?|Did you go ahead with it?|Hey, see you soon.
The meeting has moved to half past three.|Yes, I think so.|Put it on the table, would you?
""")
