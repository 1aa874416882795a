"""Declares 1,000 resources with nested defaults and secrets under mocks, and prints the seconds."""

import os
import sys
import time

import pulumi


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs

    def call(self, args):
        return {}


@pulumi.runtime.test
def declare(sdk):
    for number in range(1000):
        login = {"host_name": "kiln", "pass_phrase": "hush", "proxy": sdk.ProxyArgs(host_name="gate")}
        sdk.Oven(f"oven-{number}", name="a", login=login, shelves=[{"max_load": 2}], tags={"a": "b"})


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    pulumi.runtime.set_mocks(Mocks(), preview=False)
    import pulumi_kiln

    start = time.perf_counter()
    declare(pulumi_kiln)
    print(time.perf_counter() - start, flush=True)
    os._exit(0)  # the mocks leave event loops open in their threads, which complain at shutdown
