"""Reads a folder of event files as TensorBoard's server does, and gives each curve's steps and values."""

import json
import sys

from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator
from tensorboard.util.tensor_util import make_ndarray

events = EventAccumulator(json.load(sys.stdin), size_guidance={"tensors": 0}).Reload()
curves = {
    tag: [[event.step, make_ndarray(event.tensor_proto).item()] for event in events.Tensors(tag)]
    for tag in events.PluginTagToContent("scalars")
}
json.dump(curves, sys.stdout)
