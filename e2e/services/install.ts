import { execFileSync } from "node:child_process";
import { createWriteStream, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import which from "which";
import { cacheFolder } from "../../bin/npm.js";

const OLLAMA = "0.24.0";
const LIGHTRAG = "1.5.7";
const CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2";

/** They are large, so every checkout shares them. */
const folder = join(cacheFolder, "test-services");
const ollamaFolder = join(folder, `ollama-${OLLAMA}`);
const lightRagFolder = join(folder, `lightrag-${LIGHTRAG}`);

export const ollamaProgram = join(ollamaFolder, "bin/ollama");
export const lightRagPython = join(lightRagFolder, "bin/python");
export const chatModelFolder = join(folder, basename(CHAT_MODEL));
export const embeddingModelFolder = join(folder, basename(EMBEDDING_MODEL));

const MODEL_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
  "model.safetensors",
];

function run(programs: string[], ...args: string[]): void {
  const program = programs.find((each) => which.sync(each, { nothrow: true }));
  if (!program) throw new Error(`This check needs ${programs.join(" or ")} on the PATH.`);
  execFileSync(program, args, { stdio: ["ignore", 2, 2] });
}

async function once(target: string, install: () => unknown): Promise<void> {
  const mark = join(target, ".installed");
  if (existsSync(mark)) return;
  console.error(`Installing ${target}`);
  await install();
  writeFileSync(mark, "");
}

async function download(model: string, file: string, target: string): Promise<void> {
  const response = await fetch(`${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${model}/resolve/main/${file}`);
  if (!response.ok || !response.body) throw new Error(`${file} of ${model} could not be had (${response.status}).`);
  await pipeline(response.body, createWriteStream(target));
}

async function downloadModel(model: string, target: string): Promise<void> {
  mkdirSync(target, { recursive: true });
  for (const file of MODEL_FILES) await download(model, file, join(target, file));
}

/** `ollama create` reads no subfolder, so the pooling layer is described in the model's own config. */
async function downloadEmbeddingModel(): Promise<void> {
  await downloadModel(EMBEDDING_MODEL, embeddingModelFolder);
  const file = join(embeddingModelFolder, "config.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), pooling_mode_mean_tokens: true }));
  const modules = [{ type: "sentence_transformers.models.Pooling", path: "." }];
  writeFileSync(join(embeddingModelFolder, "modules.json"), JSON.stringify(modules));
}

export async function installServices(): Promise<void> {
  const create = ["create", "--yes", "--prefix", ollamaFolder, "--override-channels", "--channel", "conda-forge"];
  await once(ollamaFolder, () => run(["micromamba", "mamba", "conda"], ...create, `ollama=${OLLAMA}=cpu*`));
  await once(lightRagFolder, () => {
    run(["python3"], "-m", "venv", lightRagFolder);
    run([lightRagPython], "-m", "pip", "install", "--quiet", `lightrag-hku[api]==${LIGHTRAG}`);
  });
  await once(chatModelFolder, () => downloadModel(CHAT_MODEL, chatModelFolder));
  await once(embeddingModelFolder, downloadEmbeddingModel);
}
