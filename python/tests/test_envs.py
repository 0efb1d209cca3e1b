import gymnasium
import numpy as np
import pettingzoo.test
import pytest
from gymnasium.utils.env_checker import check_env
from plansza.envs import KalahAECEnv, KalahEnv, KalahVectorEnv
from plansza.kalah import Game


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("game", [Game(), Game(pits=3, seeds=2, pie=True)])
def test_pettingzoo_accepts_the_turns(game):
    pettingzoo.test.api_test(KalahAECEnv(game), num_cycles=200)
    pettingzoo.test.seed_test(lambda: KalahAECEnv(game))
    pettingzoo.test.render_test(lambda render_mode=None: KalahAECEnv(game, render_mode))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("side", ["south", "north"])
def test_gymnasium_accepts_the_single_game(side):
    check_env(gymnasium.make("plansza/Kalah-v0", side=side, time=60).unwrapped)


def test_after_a_swap_the_reward_follows_the_player():
    env = KalahAECEnv(Game(pits=2, seeds=3, pie=True))
    env.reset()
    env.step(0)
    env.step(2)
    assert (env.agent_selection, env.game.to_move) == ("player_0", "north")
    while not env.game.is_over:
        env.step(env.game.legal_moves[0] - 1)
    assert env.rewards["player_1"] == {"south": 1, "north": -1}[env.game.winner]


def test_an_illegal_action_loses():
    env = KalahEnv()
    env.reset(seed=0)
    env.step(2)
    assert env.step(2)[1:3] == (-1, True)


def test_the_vector_follows_its_seed_and_ends_its_episodes():
    def rewards(seed):
        envs = gymnasium.make_vec("plansza/Kalah-v0", 64, opponent="random")
        assert isinstance(envs, KalahVectorEnv)
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(envs)
        boards, info = envs.reset(seed=seed)
        for _ in range(40):
            boards, reward, ended, _, info = envs.step(info["action_mask"].argmax(axis=1))
            assert boards in envs.observation_space and not reward[~ended].any()
            if ended.any():
                last = info["final_obs"][ended]
                assert np.array_equal(np.sign(last[:, 6] - last[:, 13]), reward[ended])
            yield from reward[ended]

    assert list(rewards(1)) == list(rewards(1)) != list(rewards(2))
