"""The SB3 callback that times a run, shows its progress, evaluates it and saves it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, islice

from stable_baselines3.common.callbacks import BaseCallback
from torch import Tensor
from tqdm import tqdm

from solitaire_agents.policy.agent import PolicyAgent
from solitaire_agents.training.algorithms import MoveAlgorithm
from solitaire_agents.training.curve import learning_curve
from solitaire_agents.training.run_folder import CURVE, CurvePoint, Run
from solitaire_gym import FIRST_TRAINING_DEAL
from solitaire_gym.support.storage import write_atomically

_EVALUATION_SHARE = 0.1  # of the training time, after which an evaluation starts no more deals
_LEAST_FINAL_SECONDS = 2.0
_LOG_SECONDS = 1.0


class Supervisor(BaseCallback):
    model: MoveAlgorithm

    def __init__(self, run: Run, progress: bool) -> None:
        super().__init__()
        self.run, self.games = run, run.config.tables()
        self.title = self.games[0].game.name if len(self.games) == 1 else f"{len(self.games)} games"
        # An open-ended run draws one of these deals about once in 10**15 games.
        listed = set(() if run.config.deals is None else run.config.deals)
        unseen = (deal for deal in count(FIRST_TRAINING_DEAL) if deal not in listed)
        self._deals = list(islice(unseen, -(-run.config.evaluation_deals // len(self.games))))
        self._progress, self._bar = progress, tqdm(disable=True)
        self._saved = self._logged = run.seconds
        self._evaluated = run.share_done, run.seconds
        self._clocks = time.perf_counter(), time.process_time()

    def compile(self) -> None:
        """Play one game, so that every kernel is ready before the clock starts."""
        PolicyAgent(self.games[0], path=self.run.policy).play_deals(self._deals[:1])

    def _tick(self) -> None:
        before, self._clocks = self._clocks, (time.perf_counter(), time.process_time())
        self.run.seconds += self._clocks[0] - before[0]
        self.run.cpu_seconds += self._clocks[1] - before[1]
        self.run.steps = self.model.num_timesteps

    @contextmanager
    def _off_the_clock(self) -> Iterator[None]:
        yield
        self._clocks = time.perf_counter(), time.process_time()

    def _on_training_start(self) -> None:
        with self._off_the_clock():
            self._bar = tqdm(
                desc=self.title,
                total=1.0,
                initial=self.run.share_done,
                bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
                disable=None if self._progress else True,
            )

    def _on_rollout_start(self) -> None:
        self._tick()
        run, config = self.run, self.run.config
        if run.share_done >= 1:
            return
        self._bar.update(run.share_done - self._bar.n)
        with self._off_the_clock():
            if int(run.share_done * config.evaluations) > int(
                self._evaluated[0] * config.evaluations
            ):
                self._evaluate(_EVALUATION_SHARE * (run.seconds - self._evaluated[1]))
            if run.seconds >= self._logged + _LOG_SECONDS:
                self._log()
            if run.seconds >= self._saved + config.checkpoint_seconds:
                self.save()

    def _on_step(self) -> bool:
        return self.run.share_done < 1

    def _on_training_end(self) -> None:
        self._tick()
        self._bar.update(1 - self._bar.n)
        self.save()
        self._evaluate(max(_EVALUATION_SHARE * self.run.seconds, _LEAST_FINAL_SECONDS))
        self._log()
        self.save()

    def close(self) -> None:
        self._bar.close()

    def _log(self) -> None:
        self._logged = self.run.seconds
        self.model.dump_logs()

    def _evaluate(self, seconds: float) -> None:
        run, deadline = self.run, time.perf_counter() + seconds
        run.take_weights(self.model.policy.weights())
        policy = run.policy
        agents = [PolicyAgent(tables, path=policy) for tables in self.games]
        played, wins, score, at_once = 0, 0, 0.0, max(250 // len(agents), 12)
        for start in range(0, len(self._deals), at_once):
            for agent in agents:
                won, scores = agent.play_deals(self._deals[start : start + at_once])
                played, wins = played + len(won), wins + int(won.sum())
                score += int(scores.sum()) / max(agent.tables.top_score, 1)
            if time.perf_counter() > deadline:
                break
        run.evaluations.append(CurvePoint(run.steps, run.seconds, played, wins, score / played))
        self._evaluated = run.share_done, run.seconds
        self.logger.record("eval/success_rate", wins / played)
        self.logger.record("eval/mean_score", score / played)
        report = f"{run.steps:,} steps, won {wins / played:.1%} of {played:,} unseen deals"
        self._bar.set_postfix_str(report)
        if self._progress and self._bar.disable:  # Not a terminal, so a line for each evaluation.
            print(f"{self.title} {min(run.share_done, 1):4.0%}: {report}", flush=True)

    def save(self) -> None:
        run, policy = self.run, self.model.policy
        run.take_weights(policy.weights())
        self._saved = run.seconds
        state: dict[int, dict[str, Tensor]] = policy.optimizer.state_dict()["state"]
        run.optimizer = {
            f"{number}/{name}": tensor.cpu().numpy()
            for number, tensors in state.items()
            for name, tensor in tensors.items()
        }
        run.save()
        if run.evaluations:
            write_atomically(run.folder / CURVE, learning_curve(run, self.title))
