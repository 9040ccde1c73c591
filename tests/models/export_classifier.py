"""Exports a zero-shot classifier from the Hugging Face hub as quantised ONNX, laid out as transformers.js reads it."""

import sys
import tempfile
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import AutoModelForSequenceClassification


def export(model_id: str, folder: Path) -> None:
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    for name in ["config.json", "tokenizer.json", "tokenizer_config.json"]:
        (folder / name).write_bytes(Path(hf_hub_download(model_id, name)).read_bytes())

    model = AutoModelForSequenceClassification.from_pretrained(model_id).float().eval()
    inputs = ["input_ids", "attention_mask"]
    sample = torch.ones((1, 16), dtype=torch.int64)
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "model.onnx"
        torch.onnx.export(
            model,
            (sample, sample.clone()),
            full,
            input_names=inputs,
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "tokens"} for name in inputs} | {"logits": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )
        quantised = folder / "onnx" / "model_quantized.onnx"
        quantize_dynamic(full, quantised, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]))
