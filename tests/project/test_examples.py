"""Programs that use the example providers' SDKs, under mocks."""

import pytest
from support.running import run_program, write_tree
from support.sdks import finely_split

from sdkgen.tree import open_tree


@pytest.fixture(scope="module", params=["plain", "lazy"])
def sdks(request, sdks, tmp_path_factory):
    if request.param == "plain":
        return sdks
    root = tmp_path_factory.mktemp("lazy")
    return {name: write_tree(finely_split(open_tree(folder)), root / name) for name, folder in sdks.items()}


def test_orchard(sdks):
    run = run_program(
        """
        import pulumi_orchard as orchard

        provider = orchard.Provider("south", region="south")
        tree = orchard.Tree(
            "gala",
            variety=orchard.Variety.GRANNY_SMITH,
            location=orchard.LocationArgs(field="east", row_number=3, soil=orchard.SoilArgs()),
            gate_code="1234",
        )
        args = orchard.irrigation.SprinklerArgs(tree_id=tree.id, window=[{"start": "06:00", "minutes": 5}])
        orchard.irrigation.Sprinkler("drip", args)
        orchard.Tree.get("old", "tree-7", height_cm=410)
        result = {
            "row": tree.location.row_number,
            "height": tree.height_cm,
            "best row": orchard.get_harvest(field="east").best_row.row_number,
            "kilograms": orchard.get_harvest_output(field=tree.location.field, year=2020).kilograms,
            "config": [orchard.config.region, orchard.config.verify_tls],
        }
        """,
        sdks["orchard-2.0.0"],
        outputs={"orchard:index:Tree": {"heightCm": 120}},
        results={"orchard:index:getHarvest": {"kilograms": 9.5, "bestRow": {"field": "e", "rowNumber": 2}}},
        config={"orchard:verifyTls": "false"},
        env={"ORCHARD_TOKEN": "t0ken", "ORCHARD_VERIFY_TLS": "0"},
    )
    assert run.inputs("south") == {"region": "south", "apiToken": {"secret": "t0ken"}, "verifyTls": "false"}
    tree = run.resource("gala")
    assert tree["inputs"] == {
        "variety": "granny-smith",
        "location": {"field": "east", "rowNumber": 3, "soil": {"acidity": 6.5}},
        "rootstock": "M26",
        "gateCode": {"secret": "1234"},
    }
    assert (tree["type"], tree["version"]) == ("orchard:index:Tree", "2.0.0")
    assert (tree["secret_outputs"], tree["replace_on_changes"]) == (["gateCode"], ["variety"])
    window = [{"start": "06:00", "minutes": 5}]
    assert run.inputs("drip") == {"treeId": "gala-id", "litresPerMinute": 2.5, "window": window}
    assert (run.resource("old")["id"], run.inputs("old")) == ("tree-7", {"heightCm": 410})
    assert [call["args"] for call in run.calls] == [{"field": "east"}, {"field": "east", "year": 2020}]
    assert run.result == {
        "row": 3,
        "height": 120,
        "best row": 2,
        "kilograms": 9.5,
        "config": ["north", False],
    }
    assert not run.warnings
    assert not run.logs


def test_farmstand(sdks):
    run = run_program(
        """
        import pulumi_farmstand as farmstand
        import pulumi_orchard as orchard

        tree = orchard.Tree("gala", variety=orchard.Variety.GALA, location={"field": "east"})
        stand = farmstand.Stand(
            "gate",
            trees=[tree],
            location={"field": "west", "row_number": 1},
            shelf={"shelves": [{"variety": orchard.Variety.GALA, "discount": farmstand.Discount.WINDFALL}]},
            payment=farmstand.CashArgs(kind="cash"),
            sign=pulumi.StringAsset("Apples"),
        )
        stand.close()
        result = [stand.quote(kilograms=2), stand.is_open(), farmstand.list_markets_output()]
        """,
        sdks["farmstand"],
        sdks["orchard-2.0.0"],
        results={
            "farmstand:index:Stand/quote": {"price": 4.5},
            "farmstand:index:Stand/isOpen": {"res": True},
            "farmstand:index:listMarkets": {"markets": ["square"]},
        },
    )
    assert run.resource("gate")["remote"]
    inputs = run.inputs("gate")
    assert [tree["id"] for tree in inputs.pop("trees")] == ["gala-id"]
    assert inputs == {
        "location": {"field": "west", "rowNumber": 1},
        "shelf": {"shelves": [{"variety": "gala", "discount": 0.5}]},
        "payment": {"kind": "cash", "currency": "EUR"},
        "sign": {"text": "Apples"},
        "staffed": False,
    }
    assert "farmstand:index:Stand/close" in [call["token"] for call in run.calls]
    assert run.result == [4.5, True, ["square"]]


def test_almanac(sdks):
    run = run_program(
        """
        import hedge_row_almanac as almanac

        provider = almanac.Provider("own", timeout_seconds=5)
        almanac.Station("hill", sensor_list=[{"kind": "rain", "backups": [{"from_": "dale"}]}])
        almanac.Gauge("old")
        result = [
            almanac.records.v1.get_extremes(station_id="hill").days[0].celsius,
            almanac.to_fahrenheit(100),
            provider.terraform_config().result,
        ]
        """,
        sdks["almanac"],
        results={
            "almanac:climateRecords/getExtremes:getExtremes": {"days": [{"date": "x", "celsius": -12.5}]},
            "almanac:index/toFahrenheit:toFahrenheit": {"result": 212},
            "pulumi:providers:almanac/terraformConfig": {"result": {"timeout_seconds": 5}},
        },
    )
    station = run.resource("hill")
    assert station["inputs"] == {"sensorList": [{"kind": "rain", "backups": [{"from": "dale"}]}]}
    assert station["aliases"] == ["almanac:index/gauge:Gauge"]
    assert station["replace_on_changes"] == ["sensorList[*].kind"]
    assert [package["name"] for package in run.packages] == ["terraform-provider"]
    assert {request["package_ref"] for request in run.resources + run.calls} == {"mock-uuid"}
    assert run.logs == ["Gauge is deprecated: Use Station, which can hold a rain sensor."]
    assert run.result == [-12.5, 212, {"timeout_seconds": 5}]


@pytest.mark.parametrize(
    "first_touch",
    [
        "import pulumi_orchard.irrigation.sprinkler",
        "from pulumi_orchard.irrigation.outputs import Window",
        "from pulumi_orchard.irrigation import *",
        "import pulumi_orchard.config.vars",
    ],
)
def test_a_submodule_loads_once_and_whole_however_it_is_reached(sdks, first_touch):
    run = run_program(
        f"""
        import sys
        import pulumi_orchard
        from pulumi_orchard import config, irrigation

        result = {{"early": "pulumi_orchard.irrigation.sprinkler" in sys.modules}}
        {first_touch}
        from pulumi_orchard.irrigation.sprinkler import Sprinkler

        result["same"] = Sprinkler is irrigation.Sprinkler is pulumi_orchard.irrigation.Sprinkler
        result["region"] = config.region
        """,
        sdks["orchard-2.0.0"],
    )
    assert run.result == {"early": False, "same": True, "region": "north"}
