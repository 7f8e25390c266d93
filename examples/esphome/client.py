"""Starts the compiled example, and calibrates it as Home Assistant would. ./run calls this."""

import asyncio
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from aioesphomeapi import APIClient, APIConnectionError

# What the bench's formula gives at the example's counts, and what this unit is told.
FACTORY, CALIBRATED = 109.91, 112.5
PATIENCE_IN_SECONDS = 120


class Device:
    def __init__(self, client: APIClient, entities: list[Any], actions: list[Any]) -> None:
        self.client, self.actions = client, {action.name: action for action in actions}
        self.states: asyncio.Queue[Any] = asyncio.Queue()
        own = {entity.key for entity in entities if entity.name.startswith("pressure")}
        client.subscribe_states(lambda it: self.states.put_nowait(it) if it.key in own else None)

    async def call(self, action: str, **variables: float) -> None:
        await self.client.execute_service(self.actions[action], variables)

    async def wait_for(self, holds: Callable[[Any], bool]) -> None:
        while not holds((await self.states.get()).state):
            pass

    async def shows(self, kilopascals: float) -> None:
        await self.wait_for(lambda it: isinstance(it, float) and abs(it - kilopascals) < 0.1)


@asynccontextmanager
async def booted(program: str, port: int) -> AsyncIterator[Device]:
    """At the end the program is killed, as a power cut would do."""
    process = await asyncio.create_subprocess_exec(program, stdout=subprocess.DEVNULL)
    client = APIClient("127.0.0.1", port, None)
    try:
        while True:
            try:
                await client.connect(login=True, log_errors=False)
                break
            except APIConnectionError:
                await asyncio.sleep(0.1)
        yield Device(client, *await client.list_entities_services())
        await client.disconnect()
    finally:
        process.kill()
        await process.wait()


async def main(program: str, port: int) -> None:
    async with booted(program, port) as device:
        await device.shows(FACTORY)
        await device.call("calibrate_pressure", reference=CALIBRATED)
        await device.shows(CALIBRATED)
        await device.call("calibrate_pressure", reference=10 * CALIBRATED)
        await device.wait_for(lambda it: "ten times" in str(it))
    async with booted(program, port) as device:
        await device.shows(CALIBRATED)
        await device.call("reset_pressure")
        await device.shows(FACTORY)
    async with booted(program, port) as device:
        await device.shows(FACTORY)
    print("ok: the ESPHome sensor is calibrated, refuses a slip, and survives power cuts")


if __name__ == "__main__":
    asyncio.run(asyncio.wait_for(main(sys.argv[1], int(sys.argv[2])), PATIENCE_IN_SECONDS))
