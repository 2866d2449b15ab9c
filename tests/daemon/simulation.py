"""The daemon's stages on a simulated clock, one at a time."""

import time
from contextlib import contextmanager

from bridge.daemon.health import Monitor
from bridge.daemon.jobs import Jobs
from bridge.store.backups import state_folder


class Simulation:
    def __init__(self, ctx):
        self.now = time.time()
        ctx.store.firm_stamp = ctx.store.stamp  # real time hardly moves here
        self.monitor = Monitor(ctx.store.path, ctx.settings.secrets())
        self.jobs = Jobs(ctx, self.monitor, lambda: self.now)
        self._next = {stage: self.now + stage.every for stage in self.jobs.stages.values()}

    @property
    def failing(self):
        return set(self.monitor.health.by_part())

    def pass_time(self, seconds, step=1):
        for _ in range(seconds // step):
            self.now += step
            for stage, due in self._next.items():
                if due <= self.now:
                    self._next[stage] = self.now + stage.every
                if due <= self.now or stage.is_due():
                    stage.run(self.monitor, self.jobs.stop)


@contextmanager
def simulated(home):
    home.settings["daemon"] = {key: value for key, value in home.settings["daemon"].items() if "url" in key}
    home.configure()
    ctx = home.context()
    state_folder(ctx.store.path).mkdir(exist_ok=True)
    simulation = Simulation(ctx)
    with simulation.jobs:
        simulation.pass_time(5)
        yield simulation
