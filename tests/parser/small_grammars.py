"""Random small grammars, and short flights to parse with them."""

from hypothesis import strategies as st

HEADER = """
import air
category Opening, Body, Lead, Support
"""

ON_SCRIPT = {"skip_cost": 1e6, "cut_short_cost": 1e6, "detour_cost": 1e6, "unseen_cost": 1e6, "absent_cost": 1e6}
"""Settings under which no parse departs from the script."""

_STEPS = [
    "straight(duration: 40 s .. 80 s)",
    "straight(duration: normal(60 s, 15 s))",
    "turn(turned: 60 deg .. 120 deg)",
    "turn(turned: normal(170 deg, 20 deg))",
    "climb(climb: 2000 ft .. 4000 ft)",
]
_FACTORS = [
    "",
    "where duration ~ lognormal(2 min, 2)",
    "where turned < 200 deg",
    "where abs(one.duration - two.duration) < 40 s against 40 %",
    "where two.duration ~ normal(60 s, 30 s)",
]


def bodies(leaves):
    def grow(parts):
        return st.one_of(
            st.builds("({} then {})".format, parts, parts),
            st.builds("({} or {} weight 2)".format, parts, parts),
            st.builds("({})+".format, parts),
            st.builds("({} then ({})?)".format, parts, parts),
        )

    return st.recursive(st.sampled_from(leaves), grow, max_leaves=3)


@st.composite
def grammars(draw):
    """The mission `drill` has one or two teams, with sugar, explicit categories and factors on two children."""
    steps = bodies(_STEPS)
    first, second = draw(st.sampled_from(_STEPS)), draw(st.sampled_from(_STEPS))
    script = draw(bodies(["pair", "Body", *_STEPS[:3]]))
    teams = draw(
        st.sampled_from(
            [
                f"drill {{ team a : 1 fighter flies {script} }}",
                f"drill {{ team a : 1 fighter flies {script}  team b : 1 fighter flies Body {{ chance: 70 % }} }}",
                f"drill {{ team a : 1 fighter flies {script}  team b : 1 fighter flies pair  "
                "where a.duration - b.duration ~ normal(0 s, 5 min) against -1 h .. 1 h }",
                "drill : Lead { team a : 1 fighter flies Lead|Support  team b : 1 fighter flies Support }",
            ]
        )
    )
    return f"""{HEADER}
tactic pair {{ one: {first} then two: {second}  {draw(st.sampled_from(_FACTORS))} }}
tactic opening : Opening {{ {draw(st.sampled_from(_STEPS))} }}
tactic main : Body\\Opening or Body {{ {draw(steps)} }}
tactic coda : Body\\Body {{ weight 0.3  {draw(st.sampled_from(_STEPS))} }}
tactic leading : Lead|Support {{ {script} }}
tactic supporting : Support {{ pair }}
mission {teams}
"""
