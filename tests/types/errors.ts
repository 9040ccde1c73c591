import { ConfigError, ProviderError } from "huncho-wasm";
import { exactly } from "./exactly.js";

declare const error: unknown;

if (ProviderError.isInstance(error)) exactly<boolean>()(error.retryable);
// @ts-expect-error only a ProviderError can be retried
if (ConfigError.isInstance(error)) error.retryable;
