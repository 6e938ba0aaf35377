"""The reference's recursive definitions. See language.py for its types."""

from reference.language import pointwise


def recur(step, start, *operands):
    """`step` takes the previous value and the day's operands, and gives a number or None."""
    result, previous = {}, None
    for day, (first, *values) in pointwise(lambda *all_: all_, start, *operands).items():
        previous = first if previous is None else previous
        if (value := step(previous, *values)) is not None:
            result[day] = previous = value
    return result
