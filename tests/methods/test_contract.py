import pytest

from tests.methods.cases import SPECS, named
from tests.methods.contract import CHECKS


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("spec", SPECS, ids=named)
def test_contract(spec, check):
    check(spec)
