"""Online algorithms. Each file holds one update, as its paper writes it, and its tuning."""

from .base import Learner
from .greedy import Greedy
from .hedge import Hedge
from .oegd import OEGD
from .ogd import OGD
from .omd import OMD
from .omgd import OMGD
from .related.ader import Ader
from .related.damped_ogd import DampedOGD
from .related.restarted_ogd import RestartedOGD
from .related.tuned_ogd import BudgetOGD, SmoothOGD
from .sword import Sword
from .sword_plus_plus import SwordPlusPlus
from .tuning import Setting

__all__ = [
    "OEGD",
    "OGD",
    "OMD",
    "OMGD",
    "Ader",
    "BudgetOGD",
    "DampedOGD",
    "Greedy",
    "Hedge",
    "Learner",
    "RestartedOGD",
    "Setting",
    "SmoothOGD",
    "Sword",
    "SwordPlusPlus",
]
