"""The table as text and as pictures.

Everything here is a function of a declaration and of the position as the player sees it, in which
a hidden card is `<??>`, so nothing hidden can show. Import the module you need: `text` loads no
imaging library.
"""
