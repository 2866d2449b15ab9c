"""Words that say how a question is put, not what it is about."""

import re

ENGLISH = frozenset(
    re.findall(
        r"\w+",
        """a about again all also am an and any anything are as at be been being both but by can could
        currently d did do does doing done each else for from get gets getting got had has have he hello her
        here hey hi him his how i if in into is it its just know let ll m many me more much my no not now of
        ok okay on one ones or our out please re remember remind s she should show so some something still t
        tell than thank thanks that the their them then there these they thing things this those to too up
        us ve very was we were what when where which while who whom whose why will with would yes you
        your""",
    )
)

CHINESE = re.compile(
    "什么时候|为什么|是不是|有没有|怎么样|告诉我|什么|怎么|怎样|如何|多少|多久|哪[里儿个些台家种边一]?|是否|现在|目前"
    "|一下|一个|[这那][个些台里]|我们|你们|他们|请问|帮我|可以|知道|记得|你好|谢谢|好的|还是|以及|东西|[谁啥吗呢吧呀啊]"
)

PARTICLES = frozenset("的了是在和与或都也还又就把被给从到上里有我你他她它这那个些着过么几")
"""These also occur inside words (在线, 上传), so they weaken a pair of characters instead of removing it."""
