"""Runs a program under mocks, and prints the CPU seconds that it takes beyond the bare runtime's.

Arguments: the program, the folder that has its SDK, and `cached` or `source`.
"""

import runpy
import sys
import time

import pulumi


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args):
        return args.name, args.inputs

    def call(self, args):
        return {}


if __name__ == "__main__":
    program, folder, bytecode = sys.argv[1:]
    sys.path.insert(0, folder)
    pulumi.runtime.set_mocks(Mocks(), preview=False)
    pulumi.runtime.test(lambda: pulumi.CustomResource("bare:index:Thing", "first").urn)()
    sys.dont_write_bytecode = bytecode == "source"
    start = time.process_time()
    pulumi.runtime.test(lambda: runpy.run_path(program) and None)()
    print(time.process_time() - start)
