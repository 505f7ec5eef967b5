"""Numbers are written as a reader wants them."""

import pytest

from riskcurve.wording import number


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(9999.4, 4, "9999"), (9999.6, 4, "10,000"), (-999.7, 3, "-1,000"), (99.5, 2, "100"), (12345.6, 4, "12,346")],
)
def test_a_number_that_rounds_up_to_a_power_of_ten_gets_no_exponent(value, digits, text):
    assert number(value, digits) == text
