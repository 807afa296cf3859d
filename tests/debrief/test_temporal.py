"""The array operators against the textbook's definitions, written as loops."""

from itertools import product

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram.engine import temporal
from skygram.engine.temporal import FALSE, TRUE, UNKNOWN, truths

bounds = st.tuples(st.integers(0, 4), st.none() | st.integers(0, 14)).map(
    lambda pair: (pair[0], None if pair[1] is None else sum(pair))
)
formulas = st.recursive(
    st.sampled_from([0, 1]),
    lambda inner: (
        st.tuples(st.sampled_from(["not", "next"]), inner)
        | st.tuples(st.sampled_from(["and", "or"]), inner, inner)
        | st.tuples(st.sampled_from(["always", "eventually", "once", "historically"]), inner, bounds)
        | st.tuples(st.just("until"), inner, inner, bounds)
    ),
    max_leaves=5,
)


def traces(values=(False, True), longest=12):
    return st.lists(st.tuples(st.sampled_from(values), st.sampled_from(values)), min_size=1, max_size=longest)


def textbook(formula, trace, now):
    def ahead(low, high):
        return range(now + low, len(trace) if high is None else min(now + high + 1, len(trace)))

    def behind(low, high):
        return range(0 if high is None else max(now - high, 0), now - low + 1)

    match formula:
        case ("not", a):
            return not textbook(a, trace, now)
        case ("and", a, b):
            return textbook(a, trace, now) and textbook(b, trace, now)
        case ("or", a, b):
            return textbook(a, trace, now) or textbook(b, trace, now)
        case ("next", a):
            return now + 1 < len(trace) and textbook(a, trace, now + 1)
        case ("always", a, window):
            return all(textbook(a, trace, step) for step in ahead(*window))
        case ("eventually", a, window):
            return any(textbook(a, trace, step) for step in ahead(*window))
        case ("historically", a, window):
            return all(textbook(a, trace, step) for step in behind(*window))
        case ("once", a, window):
            return any(textbook(a, trace, step) for step in behind(*window))
        case ("until", a, b, window):
            return any(
                textbook(b, trace, step) and all(textbook(a, trace, between) for between in range(now, step))
                for step in ahead(*window)
            )
    return trace[now][formula]


def on_arrays(formula, columns, open_ended=False):
    def inner(part):
        return on_arrays(part, columns, open_ended)

    match formula:
        case ("not", a):
            return temporal.negation(inner(a))
        case ("and" | "or" as connective, a, b):
            return (np.minimum if connective == "and" else np.maximum)(inner(a), inner(b))
        case ("next", a):
            return temporal.following(inner(a), open_ended=open_ended)
        case ("always" | "eventually" as operator, a, window):
            return getattr(temporal, operator)(inner(a), *window, open_ended=open_ended)
        case ("once" | "historically" as operator, a, window):
            return getattr(temporal, operator)(inner(a), *window)
        case ("until", a, b, window):
            return temporal.until(inner(a), inner(b), *window, open_ended=open_ended)
    return columns[formula]


def columns_of(trace):
    return truths(np.array(trace).T.copy())


@settings(max_examples=400)
@given(formulas, traces())
def test_agrees_with_the_textbook(formula, trace):
    expected = [TRUE if textbook(formula, trace, now) else FALSE for now in range(len(trace))]
    assert on_arrays(formula, columns_of(trace)).tolist() == expected


@settings(max_examples=150)
@given(formulas, traces(), traces())
def test_what_an_open_trace_settles_no_continuation_overturns(formula, trace, continuation):
    early = on_arrays(formula, columns_of(trace), open_ended=True)
    late = on_arrays(formula, columns_of(trace + continuation))[: len(trace)]
    assert ((early == late) | (early == UNKNOWN)).all()


@given(formulas, traces([FALSE, UNKNOWN, TRUE], longest=3))
def test_a_known_value_holds_however_the_unknown_ones_turn_out(formula, trace):
    columns = np.array(trace, np.int8).T.copy()
    partial = on_arrays(formula, columns)
    for guess in product([FALSE, TRUE], repeat=int((columns == UNKNOWN).sum())):
        filled = columns.copy()
        filled[columns == UNKNOWN] = guess
        assert ((partial == on_arrays(formula, filled)) | (partial == UNKNOWN)).all()


def test_a_deadline_past_an_open_end_is_unknown_and_one_inside_it_is_missed():
    nothing = truths([False] * 5)
    assert temporal.eventually(nothing, 0, 2, open_ended=True).tolist() == [FALSE] * 3 + [UNKNOWN] * 2


def test_each_row_is_a_trace_of_its_own():
    rows = truths([[False, True, False], [False, False, False]])
    assert temporal.eventually(rows).tolist() == [[TRUE, TRUE, FALSE], [FALSE] * 3]
