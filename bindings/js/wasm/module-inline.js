export { default } from "../generated/huncho_bg.wasm";
