"""One module a dialect. Each defines `DIALECT`, with an OpDef for each op; `listing` lists them."""
