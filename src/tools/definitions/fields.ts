import { z } from "zod";

export const cursor = z.string().optional();
export const path = z.string().min(1);
export const version = z.string().optional();
