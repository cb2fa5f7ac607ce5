import { parentPort } from "node:worker_threads";
import { encodePiece, type Piece } from "./sharp.ts";

parentPort?.on("message", (piece: Piece) => parentPort?.postMessage(encodePiece(piece)));
