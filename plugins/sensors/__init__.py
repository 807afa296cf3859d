"""Built-in sensors. Their settings are the grammar parameters of `library/sensing.sky`."""

from collections.abc import Callable

from skygram.engine.api import Sensor, hookimpl
from skygram.plugins.sensors.adsb import adsb
from skygram.plugins.sensors.gps import gps
from skygram.plugins.sensors.radar import radar


@hookimpl
def register_sensors(register: Callable[[Sensor], None]) -> None:
    register(Sensor("adsb", adsb))
    register(Sensor("gps", gps))
    register(Sensor("radar", radar))
