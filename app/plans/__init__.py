"""Plans: what one day's mission was meant to be. Read one, fit it to a recording, or write one."""

from skygram.plans.reading import PlanFile, read_plan
from skygram.plans.writing import plan_text, write_plan

__all__ = ["PlanFile", "plan_text", "read_plan", "write_plan"]
