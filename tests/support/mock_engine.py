"""The process behind `running.run_program`: reads a request on stdin and prints what the mocks saw."""

import asyncio
import contextlib
import json
import logging
import logging.handlers
import sys
import warnings

import pulumi
from google.protobuf.json_format import MessageToDict
from google.protobuf.struct_pb2 import Struct
from pulumi.runtime import mocks, rpc
from pulumi.runtime.proto import provider_pb2


def on_the_wire(value):
    if isinstance(value, Struct):
        value = MessageToDict(value)
    if isinstance(value, list):
        return [on_the_wire(item) for item in value]
    if not isinstance(value, dict):
        return value
    if value.get(rpc._special_sig_key) == rpc._special_secret_sig:
        return {"secret": on_the_wire(value["value"])}
    if value.get(rpc._special_sig_key) == rpc._special_output_value_sig:
        inner = on_the_wire(value.get("value"))
        return {"secret": inner} if value.get("secret") else inner
    return {key: on_the_wire(item) for key, item in value.items() if key != rpc._special_sig_key}


class Provider(pulumi.runtime.Mocks):
    def __init__(self, outputs, results):
        self.outputs, self.results = outputs, results

    def new_resource(self, args):
        return args.resource_id or f"{args.name}-id", {**args.inputs, **self.outputs.get(args.typ, {})}

    def call(self, args):
        return self.results.get(args.token, {})


class RecordingMonitor(mocks.MockMonitor):
    def __init__(self, provider):
        super().__init__(provider)
        self.seen = {"resources": [], "calls": [], "packages": []}

    def RegisterResource(self, request):
        if request.type != "pulumi:pulumi:Stack":
            self._record_resource(
                request,
                request.object,
                custom=request.custom,
                remote=request.remote,
                aliases=[alias.spec.type for alias in request.aliases],
                replace_on_changes=list(request.replaceOnChanges),
            )
        return super().RegisterResource(request)

    def ReadResource(self, request):
        self._record_resource(request, request.properties, id=request.id)
        return super().ReadResource(request)

    def Invoke(self, request):
        if request.tok != "pulumi:pulumi:getResource":
            self._record_call(request)
        return super().Invoke(request)

    def Call(self, request):
        self._record_call(request)
        result = Struct()
        result.update(self.mocks.results.get(request.tok, {}))
        return provider_pb2.CallResponse(**{"return": result})

    def RegisterPackage(self, request):
        self.seen["packages"].append(MessageToDict(request))
        return super().RegisterPackage(request)

    def _record_resource(self, request, inputs, **options):
        self.seen["resources"].append(
            {
                "type": request.type,
                "name": request.name,
                "inputs": on_the_wire(inputs),
                "secret_outputs": list(request.additionalSecretOutputs),
                **options,
                **plugin_of(request),
            }
        )

    def _record_call(self, request):
        self.seen["calls"].append(
            {"token": request.tok, "args": on_the_wire(request.args), **plugin_of(request)}
        )


def plugin_of(request):
    return {
        "version": request.version,
        "download_url": request.pluginDownloadURL,
        "package_ref": request.packageRef,
    }


def main():
    request = json.load(sys.stdin)
    sys.path[:0] = request["folders"]
    log = logging.handlers.BufferingHandler(capacity=sys.maxsize)
    logger = logging.Logger("engine", logging.INFO)
    logger.addHandler(log)
    provider = Provider(request["outputs"], request["results"])
    monitor = RecordingMonitor(provider)
    asyncio.set_event_loop(asyncio.new_event_loop())  # from Python 3.14 on, nothing else makes one
    pulumi.runtime.set_mocks(provider, monitor=monitor, logger=logger, preview=False)
    pulumi.runtime.set_all_config(request["config"])
    results = []

    @pulumi.runtime.test
    def program():
        scope = {"__name__": "__main__", "pulumi": pulumi}
        exec(compile(request["source"], "<program>", "exec"), scope)
        return pulumi.Output.from_input(scope.get("result")).apply(results.append)

    with warnings.catch_warnings(record=True) as caught, contextlib.redirect_stdout(sys.stderr):
        warnings.simplefilter("always")
        program()
    ours = ("<program>", *request["folders"])
    report = {
        "logs": [record.getMessage() for record in log.buffer],
        "warnings": [str(warning.message) for warning in caught if warning.filename.startswith(ours)],
        "result": results[0] if results else None,
    }
    json.dump(monitor.seen | report, sys.stdout, default=repr)


if __name__ == "__main__":
    main()
