"""A provider for the orchard schema. It appends what the engine asks of it to the file ORCHARD_JOURNAL."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from pulumi.provider.experimental import provider, server
from pulumi.provider.experimental.property_value import PropertyValue

SCHEMA = Path(__file__).parents[2] / "schemas/examples/orchard-2.0.0.json"


def plain(item):
    value = item.value
    if isinstance(value, Mapping):
        value = {key: plain(member) for key, member in value.items()}
    elif isinstance(value, list | tuple):
        value = [plain(member) for member in value]
    return {"secret": value} if item.is_secret else value


def note(action, subject, properties):
    with open(os.environ["ORCHARD_JOURNAL"], "a") as journal:
        print(json.dumps([action, subject, plain(PropertyValue(properties))]), file=journal)


class Orchard(provider.Provider):
    async def get_schema(self, request):
        return provider.GetSchemaResponse(SCHEMA.read_text())

    async def create(self, request):
        note("create", request.type, request.properties)
        outputs = {**request.properties, "heightCm": PropertyValue(120.0)}
        return provider.CreateResponse(f"{request.name}-id", outputs)

    async def delete(self, request):
        note("delete", request.resource_id, {})

    async def invoke(self, request):
        note("invoke", request.tok, request.args)
        row = {"field": request.args["field"], "rowNumber": PropertyValue(7.0)}
        varieties = PropertyValue([PropertyValue("gala")])
        result = {"kilograms": PropertyValue(9.5), "varieties": varieties, "bestRow": PropertyValue(row)}
        return provider.InvokeResponse(result)


if __name__ == "__main__":
    server.main(sys.argv[1:], "2.0.0", Orchard())
