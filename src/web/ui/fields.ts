import { type Ref, type RefObject, useImperativeHandle, useLayoutEffect, useReducer, useRef } from "preact/compat";

/** The browser honours `autofocus` only once in a page's life. Gives the ref for the field. */
export function useAutoFocus<Field extends HTMLElement>(isWanted: boolean, ref?: Ref<Field>): RefObject<Field | null> {
  const field = useRef<Field>(null);
  const focuses = useRef(isWanted);
  useImperativeHandle(ref ?? null, () => field.current as Field, []);
  useLayoutEffect(() => {
    if (focuses.current) field.current?.focus();
  }, []);
  return field;
}

/** Gives a function that has the component drawn again. */
export function useRedraw(): () => void {
  return useReducer<number, void>((count) => count + 1, 0)[1];
}
