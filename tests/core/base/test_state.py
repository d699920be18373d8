import pytest

from core.base.state import LaserFit
from core.limits import BaseLimits
from tests.support.floors import healthy


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("field", "noise"), [("speed", 0.02), ("turn_rate", 0.05)])
def test_noise_in_the_odometry_is_no_motion(field, noise, sign):
    assert not healthy(**{field: sign * noise}).moving
    assert healthy(**{field: sign * (noise + 0.001)}).moving


@pytest.mark.parametrize(("finding", "scale"), [("unchecked", 1), ("unclear", 1.5), ("fits", 3)])
def test_the_laser_decides_how_much_of_the_localisers_doubt_counts(finding, scale):
    state = healthy(position_deviation=0.3, heading_deviation=0.6, fit=LaserFit(finding))
    assert state.uncertainty == pytest.approx((0.3 / scale, 0.6 / scale))


@pytest.mark.parametrize(
    ("fit", "borne_out"),
    [
        (LaserFit("fits", 0.5, 0.25), True),
        (LaserFit("fits", 0.51, 0.0), False),
        (LaserFit("fits", 0.0, 0.26), False),
        (LaserFit("unclear"), False),
    ],
)
def test_the_laser_bears_out_the_localiser_only_where_it_fits_nearby(fit, borne_out):
    assert healthy(fit=fit).fits_within(BaseLimits(max_heading_deviation=0.25)) == borne_out
