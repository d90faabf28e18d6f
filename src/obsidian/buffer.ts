// isomorphic-git uses the global Buffer, which phones lack. The build injects this one in its place.
export { Buffer } from "buffer/";
