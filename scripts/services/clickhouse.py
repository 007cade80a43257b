"""Runs the ClickHouse engine that chdb ships as a server. The same call cannot be made from Node."""

import ctypes
import sys

library, *options = sys.argv[1:]
LISTEN = (
    "SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;"
    "SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null"
)
arguments = [text.encode() for text in ["clickhouse", *options, f"--query={LISTEN}"]]
engine = ctypes.CDLL(library)
engine.chdb_query_cmdline.restype = ctypes.c_void_p
engine.chdb_result_error.restype = ctypes.c_char_p
result = engine.chdb_query_cmdline(len(arguments), (ctypes.c_char_p * len(arguments))(*arguments))
sys.exit((engine.chdb_result_error(ctypes.c_void_p(result)) or b"ClickHouse stopped").decode())
