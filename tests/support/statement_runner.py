"""The process behind `upgrade_programs`: runs statements one by one under mocks, for each SDK on stdin."""

import asyncio
import contextvars
import json
import logging
import multiprocessing
import sys
import warnings

import pulumi
from mock_engine import RecordingMonitor


class Answers(pulumi.runtime.Mocks):
    def __init__(self, outputs, results):
        self.outputs, self.results = outputs, results

    def new_resource(self, args):
        return "id", self.outputs.get(args.typ, {})

    def call(self, args):
        return self.results.get(args.token, {})


def run_statement(statement):
    asyncio.set_event_loop(loop := asyncio.new_event_loop())
    loop.set_exception_handler(lambda *_: None)
    pulumi.runtime.settings.reset_options(project="p", stack="s")
    answers = Answers(statement["outputs"], statement["results"])
    monitor = RecordingMonitor(answers)
    results, error = [None], None

    @pulumi.runtime.test
    def program():
        scope = {}
        exec(statement["source"], scope)
        return pulumi.Output.from_input(scope.get("result")).apply(results.append)

    try:
        pulumi.runtime.set_mocks(answers, monitor=monitor, logger=logging.Logger("quiet", logging.CRITICAL))
        pulumi.runtime.set_all_config(statement["config"])
        program()
    except Exception as raised:
        error = f"{type(raised).__name__}: {raised}"[:300]
    seen = json.dumps(monitor.seen | {"result": results[-1], "error": error}, default=repr)
    loop.run_until_complete(loop.shutdown_default_executor())
    loop.close()
    return json.loads(seen)


def run_sdk(job):
    sys.path.insert(0, job["folder"])
    warnings.simplefilter("ignore")
    return [contextvars.Context().run(run_statement, statement) for statement in job["statements"]]


if __name__ == "__main__":
    # Both versions have one import name, so each needs a process of its own.
    with multiprocessing.Pool(1, maxtasksperchild=1) as pool:
        json.dump(pool.map(run_sdk, json.load(sys.stdin), chunksize=1), sys.stdout)
