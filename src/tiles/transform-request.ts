/** Another URL, options for `fetch`, the response itself, or nothing to leave the request as it is. */
type Transformed = string | URL | Request | Response | (RequestInit & { url?: string | URL }) | null | undefined | void;

/** A page's hook, which adds its keys to the requests for tiles. */
export type TransformRequest = (url: string) => Transformed | Promise<Transformed>;
