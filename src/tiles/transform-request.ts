/** Another URL, options for `fetch`, the response or its bytes, or nothing to leave the request as it is. */
type Transformed =
  string | URL | Request | Response | Blob | BufferSource | (RequestInit & { url?: string | URL }) | null | undefined | void;

/** A page's hook, which adds its keys to the requests for tiles. One that fetches for itself needs `options`, whose headers may ask for a range. */
export type TransformRequest = (
  url: string,
  options: { headers: Record<string, string>; signal: AbortSignal },
) => Transformed | Promise<Transformed>;
