"""A contract type that import-linter lacks: nothing outside the standard library."""

import sys

from importlinter import Contract, ContractCheck, fields, output


class StandardLibraryOnly(Contract):
    """`source_modules` reach no other package, directly or not, the `optional` ones aside."""

    source_modules = fields.SetField(subfield=fields.StringField())
    optional = fields.SetField(subfield=fields.StringField())

    def check(self, graph, verbose):
        allowed = {*sys.stdlib_module_names, *self.optional, "qc"}
        forbidden = [
            module
            for module in graph.modules
            if module.partition(".")[0] not in allowed or module == "qc._ext"
        ]
        chains = [
            chain
            for source in self.source_modules
            for module in forbidden
            for chain in graph.find_shortest_chains(source, module)
        ]
        return ContractCheck(kept=not chains, metadata={"chains": sorted(chains)})

    def render_broken_contract(self, check):
        for chain in check.metadata["chains"]:
            output.print_error(" -> ".join(chain))
