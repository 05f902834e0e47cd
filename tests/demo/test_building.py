import csv
import io

from tests.services import copy_home


def test_the_demo_is_built_with_a_forecast_for_each_of_hundreds_of_households(demo_home, larder):
    copy_home(demo_home, larder.home)
    forecasts = csv.DictReader(io.StringIO(larder.run("export_forecasts", "--top", 1).stdout))
    assert len({row["household"] for row in forecasts}) > 200
