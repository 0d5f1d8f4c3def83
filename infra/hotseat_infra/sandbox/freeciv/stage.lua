-- Loaded into the server once the game has begun. Called between tasks only.

local player = find.player(0)
local home
for unit in player:units_iterate() do home = unit.tile end

-- The ruleset's "NoCities" land. Freeciv 3.0 enforces it within borders only, 3.1 everywhere.
local NO_CITIES = { Glacier = true, Mountains = true }

local function may_settle(tile)
  for city in player:cities_iterate() do
    if tile:sq_distance(city.tile) < 9 then return false end
  end
  return not NO_CITIES[tile.terrain:rule_name()]
end

local function is_vacant(tile)
  return not tile:city()
end

local function land_near_home(suits)
  for tile in home:square_iterate(20) do
    if tile.terrain:class_name() == "Land" and suits(tile) then return tile end
  end
  error("no suitable land")
end

local function create(kind, tile, moves)
  edit.create_unit(player, tile, find.unit_type(kind), 0, nil, moves)
end

-- Replace all units with one of `kind`, which becomes the active one, or with none.
function field_only(kind)
  local old = {}
  for unit in player:units_iterate() do table.insert(old, unit) end
  local tile = kind and land_near_home(kind == "Settlers" and may_settle or is_vacant)
  if kind then create(kind, tile, -1) end
  if player:num_cities() == 0 then
    -- Without this spent bystander, disbanding the unit would lose the game.
    create("Workers", land_near_home(function(other) return other ~= tile end), 0)
  end
  for _, unit in ipairs(old) do unit:kill("disbanded", nil) end
end

-- An active unit in the capital, for the client to centre its map on.
function field_in_capital(kind)
  field_only(nil)
  for city in player:cities_iterate() do
    if city:is_capital() then create(kind, city.tile, -1) end
  end
end

function ensure_city()
  if player:num_cities() == 0 then edit.create_city(player, land_near_home(may_settle), nil) end
end

function ensure_gold(amount)
  edit.change_gold(player, math.max(0, amount - player:gold()))
end
