import pytest

from benchmarks.prompt_cache import MODELS, measure


@pytest.mark.parametrize("name", MODELS)
async def test_most_of_a_debate_about_a_file_is_read_from_the_cache(name):
    figures = await measure(name)

    assert figures.cache_reads >= 0.55 * figures.input_tokens
    assert figures.recorded == pytest.approx(figures.billed)
    assert figures.billed < 0.8 * figures.uncached
