// web-ifc is shipped unchanged as a file of its own, so it is imported by its URL.
import type * as WebIfc from 'web-ifc';

export let IFC: typeof WebIfc;

export async function loadLibrary(url: string): Promise<void> {
  IFC = await import(/* @vite-ignore */ url);
}
